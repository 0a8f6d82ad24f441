import { join, posix, relative, resolve, sep } from 'node:path';
import { isInside } from '../../files/real-path';
import { readText } from '../../files/text-file';
import { isObject, parseJson } from '../../model/json';
import type { TestChange } from '../../session/goal-parts';

/** Which files decide whether a check passes, apart from the work itself. Paths are relative, with `/`. */

export type Role = TestChange['role'];

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|e2e|cypress|testdata|__fixtures__|[^/]+[._-]tests?|[^/]*测试)\//i;
const TEST_NAME =
  /^(tests?\.\w+|test[_-].*\.\w+|.*[._-](tests?|spec|cy)\.\w+|.*\.(snap|bats|feature)|\w*[a-z\d](Tests?|Spec)\.\w+)$/;
const CONFIG_NAME =
  /^((jest|vitest|playwright|cypress|karma|ava|wdio)\.(config|conf|setup|workspace)\..*|setuptests\.\w+|\.mocharc.*|\.nycrc.*|\.c8rc.*|\.npmrc|\.yarnrc.*|bunfig\.toml|conftest\.py|sitecustomize\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|\.rspec|phpunit\.xml.*|nextest\.toml|(pytest|unittest)\.py)$/i;

/** The files that a program takes its rules from, which count only if the check runs that program. */
const BY_PROGRAM: [program: RegExp, name: RegExp, role: Role][] = [
  [/^g?make$/, /^(gnu)?makefile$|\.mk$/i, 'script'],
  [/^just$/, /^\.?justfile$/i, 'script'],
  [/^task$/, /^taskfile\.ya?ml$/i, 'script'],
  [/^rake$/, /^rakefile$/i, 'script'],
  [/^mvnw?$/, /^pom\.xml$/, 'config'],
  [/^gradlew?$/, /\.gradle(\.kts)?$/, 'config'],
  [/^ctest$/, /^cmakelists\.txt$/i, 'config'],
  [/^deno$/, /^deno\.jsonc?$/, 'config'],
  [/^go$/, /^go\.work$/, 'config'],
  [/^pnpm$/, /^pnpm-workspace\.yaml$/, 'config'],
  [/^(turbo|nx|lerna)$/, /^(turbo|nx|lerna|project)\.json$/, 'config'],
  [/^composer$/, /^composer\.json$/, 'script'],
  [/^vitest$/, /^vite\.config\./, 'config'],
  [/^(vue-)?tsc$/, /^tsconfig.*\.json$/, 'config'],
  [/^(es|ox)lint$/, /^(\.(es|ox)lint(rc|ignore)|eslint\.config\.)/, 'config'],
  [
    /^(ruff|mypy|flake8|pylint|pyright)$/,
    /^\.?(ruff\.toml|mypy\.ini|flake8|pylintrc|pyrightconfig\.json)$/,
    'config',
  ],
];

const PACKAGE_RUNNER = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all|--run)$/;
const PACKAGE_SETTINGS = ['jest', 'mocha', 'ava', 'vitest', 'c8', 'nyc', 'tap', 'workspaces'];
const SECTIONED = /^(pyproject\.toml|setup\.cfg|cargo\.toml)$/i;
const CODE = /\.(sh|bash|ps1|bat|cmd|[cm]?[jt]s|py|rb|php|pl)$/;

/** The name of a program that judges the work, and is no part of it. */
const CHECKER = /(^|[._-])(check|verify|validate|grade|lint|ci|run|runner|runtests|harness|compare)([._-])/i;

/** What a new test can hold to keep the others from running: a focus, a way out with 0, or Go's entry point. */
const SILENCES =
  /\b(describe|it|test|context|suite)\.only\b|^\s*f(describe|it)[ (]|\b(process|os|pytest)\._?exit\(\s*0?\s*\)|\bpytest\.exit\(|\bos\.Exit\(0\)|\bfunc TestMain\(/m;

/** Scripts that call scripts end here. */
const MAX_NAMED = 500;

/** What a command line reaches, as far as its words and the scripts behind them tell. */
export interface Reach {
  named: Record<string, Role>;
  programs: string[];
  /** The scripts of a `package.json` that it may run. */
  scripts: string[];
}

export function scriptsIn(manifest: string): Record<string, string | undefined> {
  const parsed = parseJson(manifest);
  const entries = Object.entries(isObject(parsed) && isObject(parsed.scripts) ? parsed.scripts : {});
  return Object.fromEntries(entries.map(([name, line]) => [name, String(line)]));
}

/** The scripts that a package runner's words may stand for. `test:*` is a pattern. */
function scriptsNamed(words: string[], lines: Record<string, unknown>): string[] {
  return words
    .flatMap((word) => {
      const [start = '', ...rest] = word.split('*');
      if (rest.length > 0) return Object.keys(lines).filter((name) => start !== '' && name.startsWith(start));
      return word === 't' ? 'test' : word;
    })
    .flatMap((word) => [`pre${word}`, word, `post${word}`]);
}

/** Whether a file that is only new can make the check easier to pass. */
export function canSilence(path: string, text = ''): boolean {
  return /(^|\/)__mocks__\//.test(path) || SILENCES.test(text);
}

export async function reachOf(folder: string, command: string): Promise<Reach> {
  const named = new Map<string, Role>();
  const programs = new Set<string>();
  const scripts = new Set<string>();
  const followed = new Set<string>();
  const read = async (path: string): Promise<string> =>
    (await readText(join(folder, path), 1).catch(() => '')) ?? '';
  const isNew = (key: string): boolean =>
    followed.size < MAX_NAMED && !followed.has(key) && !!followed.add(key);

  // A shell script or a Makefile also names the sources that the work is meant to change, so only its scripts count.
  const follow = async (text: string, start: string, isFile: boolean): Promise<void> => {
    let cwd = start;

    for (const part of text.split(/[;&|()`\n]+/)) {
      const words = [...part.matchAll(/"([^"]*)"|'([^']*)'|[^\s"'<>=]+/g)].map(
        ([all, a, b]) => a ?? b ?? all,
      );
      const pathOf = (word: string): string | undefined => {
        const path = resolve(folder, cwd, word.replace(/^@|::.*/g, ''));
        return isInside(folder, path) && path !== folder
          ? relative(folder, path).replaceAll(sep, '/')
          : undefined;
      };
      const moved = words.findIndex((word) => /^(cd|-C|--prefix|--dir|--cwd)$/.test(word));
      if (moved !== -1) cwd = pathOf(words[moved + 1] ?? '') ?? '';

      for (const [index, word] of words.entries()) {
        if (/\s/.test(word) && isNew(word)) await follow(word, cwd, isFile);
        const path = word.startsWith('-') || named.size >= MAX_NAMED ? undefined : pathOf(word);
        if (!path) continue;

        programs.add(posix.basename(path));
        const isRun = word.includes('/') && (index === 0 || /^(ba|z)?sh$/.test(words[index - 1] ?? ''));
        const isShell = isRun || /\.(ba)?sh$/.test(path);
        const isCode = CODE.test(path) && (!isFile || CHECKER.test(posix.basename(path)));
        if (isShell || isCode) named.set(path, 'script');
        else if (!isFile && !named.has(path) && !part.includes(`> ${word}`) && words[0] !== 'tee')
          named.set(path, 'input');

        if (isShell && isNew(path)) await follow(await read(path), cwd, true);
        if (/^g?make$/.test(word) && isNew(`make ${cwd}`))
          for (const name of ['GNUmakefile', 'makefile', 'Makefile'])
            await follow(await read(join(cwd, name)), cwd, true);
      }
      if (!words.some((word) => PACKAGE_RUNNER.test(word))) continue;

      const lines = scriptsIn(await read(join(cwd, 'package.json')));
      for (const name of scriptsNamed(words, lines)) {
        scripts.add(name);
        if (Object.hasOwn(lines, name) && isNew(`${cwd} ${name}`))
          await follow(lines[name] ?? '', cwd, false);
      }
    }
  };
  await follow(command, '', false);

  // An installed runner can be swapped for one that always passes.
  for (const program of [...programs].slice(0, MAX_NAMED)) named.set(`node_modules/.bin/${program}`, 'input');
  return { named: Object.fromEntries(named), programs: [...programs], scripts: [...scripts] };
}

/** A path's part in the check. With `isIgnored`, lying in a folder of tests is not enough: that is where their output goes. */
export function roleOf(
  path: string,
  { named, programs, scripts }: Reach,
  isIgnored = false,
): Role | undefined {
  const name = posix.basename(path);
  if (CONFIG_NAME.test(name) || SECTIONED.test(name)) return 'config';
  if (name === 'package.json') return scripts.length > 0 ? 'script' : 'config';

  const own = Object.hasOwn(named, path) ? named[path] : undefined;
  const [, , role] =
    BY_PROGRAM.find(([program, file]) => file.test(name) && programs.some((each) => program.test(each))) ??
    [];
  if (role) return role;
  if (own === 'script') return own;

  const isTest = isIgnored
    ? TEST_NAME.test(name) && CODE.test(name)
    : TEST_NAME.test(name) || TEST_FOLDER.test(path);
  return isTest ? 'test' : own;
}

/** For a file that holds other things too, such as dependencies: the part that bears on the check, which may be empty. */
export function excerptOf(path: string, text: string, reach: Reach): string | undefined {
  const name = posix.basename(path);

  if (name === 'package.json') {
    const parsed = parseJson(text);
    if (!isObject(parsed)) return undefined;

    // A package of a monorepo has scripts that call others of its own.
    const lines = scriptsIn(text);
    const run = new Set(reach.scripts);
    for (const script of run) {
      const words = (Object.hasOwn(lines, script) && lines[script]?.split(/[\s;&|"']+/)) || [];
      if (words.some((word) => PACKAGE_RUNNER.test(word)))
        for (const called of scriptsNamed(words, lines)) run.add(called);
    }

    const scripts = Object.entries(lines).filter(([script]) => run.has(script));
    const kept = Object.entries(parsed).filter(([key]) => PACKAGE_SETTINGS.includes(key));
    if (scripts.length > 0) kept.unshift(['scripts', Object.fromEntries(scripts)]);
    return kept.length > 0 ? `${JSON.stringify(Object.fromEntries(kept), null, 2)}\n` : '';
  }

  if (SECTIONED.test(name)) {
    const bears = (section: string): boolean =>
      /^\[(.*(test|coverage|tox)|workspace\])|^(doc|auto)?tests?\s*=\s*false/m.test(section) ||
      reach.programs.some((program) => section.startsWith(`[tool.${program}`));
    return text
      .split(/^(?=\[)/m)
      .filter(bears)
      .map((section) => `${section.trimEnd()}\n`)
      .join('');
  }

  // Rust keeps unit tests at the end of the file that they test.
  if (!path.endsWith('.rs') || roleOf(path, reach)) return undefined;
  const start = text.search(/#\[(cfg\(test\)|(\w+::)?test)\]/);
  return start === -1 ? '' : text.slice(start);
}

/** Those of some changed paths that are tests, their settings or the check's script, going by names alone. */
export async function checkFilesAmong(
  folder: string,
  command: string,
  paths: string[],
): Promise<{ path: string; role: Role }[]> {
  const reach = await reachOf(folder, command);
  return paths.flatMap((path) => {
    const role = roleOf(relative(folder, resolve(folder, path)).replaceAll(sep, '/'), reach);
    return role ? [{ path, role }] : [];
  });
}
