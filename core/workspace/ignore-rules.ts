import { join, relative, resolve, sep } from 'node:path';
import type { Ignore } from 'ignore';
import { isCostlyGlob } from '../files/glob-cost';
import { exists } from '../files/look-alike';
import { foldersAbove, isInside } from '../files/real-path';
import { readText } from '../files/text-file';
import { gitRecords } from './git';

/** No rule names this, so a folder in which it would be ignored is ignored as a whole. */
const ANY_NAME = 'cairn-any-name';

/** What is ignored in one folder: git's own answer, or the `.gitignore` files where git gives none. */
export type Rules = { paths: Set<string> } | { files: { folder: string; patterns: Ignore }[] };

const NO_RULES: Rules = { files: [] };

export function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  if ('paths' in rules) return rules.paths.has(path);

  for (const { folder, patterns } of rules.files) {
    const route = relative(folder, path).replaceAll(sep, '/') + (isFolder ? '/' : '');
    const { ignored, unignored } = patterns.test(route);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The ignore rules for one search. All paths are real. */
export class IgnoreRules {
  private readonly repositories = new Map<string, Rules | undefined>();

  constructor(
    private readonly workspace: string,
    private readonly userHome: string,
  ) {}

  /** For a folder that was asked for by name. Rules that would hide all of it do not apply. */
  async named(folder: string): Promise<Rules> {
    const top = await this.repositoryOf(folder);
    if (top === folder) return this.inside(folder, ['.git', '.gitignore'], NO_RULES);

    const fromGit = top && (await this.askGit(top));
    const rules = fromGit || (await this.fromFiles(top ?? this.workspace, folder));
    const hidesAll = fromGit
      ? [folder, ...foldersAbove(folder)].some((each) => isIgnored(rules, each, true)) ||
        (await gitRecords(['check-ignore', '--no-index', ANY_NAME], folder))?.length
      : isIgnored(rules, join(folder, ANY_NAME), false);
    if (!hidesAll) return rules;

    const own = await withFileOf(folder, NO_RULES);
    return isIgnored(own, join(folder, ANY_NAME), false) ? NO_RULES : own;
  }

  /** For a folder that the search came upon, and that holds `names`. */
  async inside(folder: string, names: string[], outer: Rules): Promise<Rules> {
    if (names.includes('.git')) return (await this.askGit(folder)) ?? withFileOf(folder, NO_RULES);
    return names.includes('.gitignore') ? withFileOf(folder, outer) : outer;
  }

  /** A home that is kept in git is no project, and git would take long to go through it. */
  private async repositoryOf(folder: string): Promise<string | undefined> {
    for (const each of [folder, ...foldersAbove(folder)]) {
      if (each !== folder && !isInside(this.workspace, each) && isInside(each, this.userHome)) break;
      if (await exists(join(each, '.git'))) return each;
    }
    return undefined;
  }

  private async askGit(top: string): Promise<Rules | undefined> {
    if (!this.repositories.has(top)) {
      const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
      const routes = await gitRecords(args, top);
      this.repositories.set(top, routes && { paths: new Set(routes.map((route) => resolve(top, route))) });
    }
    return this.repositories.get(top);
  }

  private async fromFiles(top: string, folder: string): Promise<Rules> {
    const above = foldersAbove(folder).filter((each) => isInside(top, each));
    let rules: Rules = NO_RULES;
    for (const each of [...above.reverse(), folder]) rules = await withFileOf(each, rules);
    return rules;
  }
}

async function withFileOf(folder: string, outer: Rules): Promise<Rules> {
  if ('paths' in outer) return outer;

  // Rules that cannot be read hide nothing.
  const text = await readText(join(folder, '.gitignore'), 1).catch(() => undefined);
  if (!text) return outer;

  const { default: ignore } = await import('ignore');
  const patterns = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });
  patterns.add(text.split(/\r?\n/).filter((line) => !isCostlyGlob(line)));
  return { files: [{ folder, patterns }, ...outer.files] };
}
