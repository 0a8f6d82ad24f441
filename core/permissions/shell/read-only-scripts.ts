import type { Reach } from '../file-touches';
import { hasFlag, valuesOf, type Arguments } from './arguments';
import { nameMatcher } from './globs';
import type { Word } from './scope';

/** The little languages and filters inside read-only commands. Each is judged by a subset that is plainly harmless. */

/** A slash in brackets ends the pattern for one `sed` and not for another, so none is permitted there. */
const pattern = (end: string): string =>
  String.raw`(?:\\[^\n]|\[[^\]\[\n\\${end}]+\]|\[\[:\w+:\]\]|[^\\\n\[${end}])*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/${pattern('/')}/I?)`;
const SUBSTITUTIONS = ['/', '|', '#', ',', ':', '@'].map(
  (end) => String.raw`s[${end}]${pattern(end)}[${end}](?:\\[^\n]|[^\\\n${end}])*[${end}][gpiI\d]*`,
);
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:, *${ADDRESS})?)? *!? *(?:\{|(?:[pdqQ=nNPDgGhHxl}]|${SUBSTITUTIONS.join('|')}) *(?=[;\n}]|$))[\s;]*`,
  'gy',
);

/** Printing, deleting and substituting, without the commands and flags that read, write or run. */
export function isHarmlessSed(read: Arguments, script: Word | undefined): boolean {
  const scripts = script ? [script] : valuesOf(read, '-e', '--expression');
  return scripts.length > 0 && scripts.every(({ text }) => text.replace(SED_COMMAND, '') === '');
}

/** With none of these, a program can only print what it has read. */
export function isHarmlessAwk(_: Arguments, script: Word | undefined): boolean {
  const text = script?.text ?? '|';
  const afterPrint = /print[^]*/.exec(text)?.[0] ?? '';
  return (
    !/system|getline|ENVIRON|ARGV|SYMTAB|@|\\\n/.test(text) && !/[>|]/.test(afterPrint.replaceAll('||', ''))
  );
}

export function isHarmlessJq(_: Arguments, script: Word | undefined): boolean {
  return !/(?<![.\w])(env|import|include|modulemeta)\b|(?<![.\w])ENV\b|__prog/.test(script?.text ?? '');
}

/** Matches a name exactly as a search program would. With a glob too odd for that, it gives nothing. */
function exactly(glob: string): ((name: string) => boolean) | undefined {
  const matches = /^[\w.*-]+$/.test(glob) ? nameMatcher(glob) : undefined;
  const pieces = glob.split('*');
  return matches && ((name) => matches(name) && pieces.every((piece) => name.includes(piece)));
}

export function grepReach(read: Arguments): Reach | undefined {
  if (!hasFlag(read, '-r', '-R', '--recursive', '--dereference-recursive')) return undefined;

  const globs = (flag: string): string[] => valuesOf(read, flag).map(({ text }) => text);
  const [wanted, files, folders] = [globs('--include'), globs('--exclude'), globs('--exclude-dir')];
  const startsWithInclude =
    read.flags.find(({ name }) => /^--(in|ex)clude$/.test(name))?.name === '--include';

  const includes = (name: string, isFolder: boolean): boolean => {
    const isExcluded = (isFolder ? folders : files).some((glob) => exactly(glob)?.(name));
    if (isFolder) return !isExcluded;
    return wanted.some((glob) => nameMatcher(glob)?.(name) ?? true) || (!startsWithInclude && !isExcluded);
  };
  return { includes, followsLinks: hasFlag(read, '-R', '--dereference-recursive') };
}

/** Ripgrep leaves hidden files out, unless it is asked for them or a glob or a type picks them. */
export function ripgrepReach(read: Arguments): Reach | undefined {
  const globs = valuesOf(read, '-g', '--glob', '--iglob').map(({ text }) => text);
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const types = valuesOf(read, '-t', '--type').map(({ text }) => text);
  const isPicked = (name: string): boolean =>
    wanted.some(
      (glob) => /[{\\]/.test(glob.replace(/\.\{[\w,]+\}$/, '')) || picks(glob.replace(/^.*\//, ''), name),
    );

  const showsHidden =
    hasFlag(read, '--hidden', '-.') || read.flags.filter(({ name }) => name === '-u').length > 1;
  const includes = (name: string, isFolder: boolean): boolean => {
    if (isPicked(name)) return true;
    if (!isFolder && wanted.length > 0) return false;
    return showsHidden || !name.startsWith('.') || types.some((type) => /^(all|sh|config|env)$/.test(type));
  };
  return { includes, readsInputFirst: true };
}

function picks(glob: string, name: string): boolean {
  const [, stem = glob, list] = /^(.*\.)\{([\w,]+)\}$/.exec(glob) ?? [];
  return (list?.split(',') ?? ['']).some((ending) => nameMatcher(stem + ending)?.(name) ?? true);
}
