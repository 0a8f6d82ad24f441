import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { userHomeOf, type Environment } from '../../config/home';
import { fromGitBash } from '../../files/git-bash-path';
import { readText } from '../../files/text-file';
import { descendants, parseBash, type Syntax } from '../../permissions/shell/parser';
import type { Launch } from '../../sandbox/sandbox';
import type { IsChangeable } from './program';

/** A word whose value is only known when the line runs is `undefined`. */
type Word = string | undefined;

interface Reading {
  cwd: string;
  variables: Environment;
  isChangeable: IsChangeable;
  /** How many scripts deep. */
  depth: number;
}

type Check = (args: Word[], reading: Reading) => boolean | Promise<boolean>;

const MAX_DEPTH = 3;
const MAX_SCRIPT_MEGABYTES = 0.1;

const takesText: Check = () => true;
const readsFiles: Check = (args, reading) => every(args, (word) => mayRead(word, reading));
const writesFiles: Check = (args, reading) =>
  every(args, (word) => word?.startsWith('-') || mayWrite(word, reading));
const runsScript: Check = ([script], reading) => isHarmlessScript(script, reading);

/** Programs that load no code or settings from the folder that they run in, and what their arguments are. */
const PROGRAMS: [names: string, check: Check][] = [
  [': true false exit set read test [ echo printf date sleep pwd basename dirname tr tput logger', takesText],
  ['hostname whoami uname notify-send say', takesText],
  ['cat jq grep head tail cut wc afplay paplay aplay', readsFiles],
  ['tee mkdir touch', writesFiles],
  ['sh bash', runsScript],
  ['terminal-notifier', (args) => !args.includes('-execute')],
  ['osascript', (args) => args.length > 0 && args.every((word, index) => index % 2 === 1 || word === '-e')],
];

/** Whoever sets one of these chooses the code that a later program loads. */
const LOADS_CODE = /PATH$|^(LD|DYLD)_|^(BASH_ENV|ENV|HOME)$/;

/** How AppleScript and its JavaScript start other code. */
const APPLE_SCRIPTS = /\b(shell|run|load|do)\s*script/i;

/**
 * Whether a line for bash can be seen to use nothing that the agent can change: it only filters text, notifies the user or
 * writes elsewhere. Whatever is not understood counts against it.
 */
export function isHarmlessLine(
  line: string,
  { cwd, env }: Pick<Launch, 'cwd' | 'env'>,
  isChangeable: IsChangeable,
): Promise<boolean> {
  return isHarmlessText(line, { cwd, variables: env, isChangeable, depth: 0 });
}

async function isHarmlessText(text: string, outer: Reading): Promise<boolean> {
  const nodes = descendants(await parseBash(text));
  const reading = { ...outer, variables: { ...outer.variables } };
  const hasCommands = nodes.some(({ type }) => type === 'command');
  const assigned = new Set<string>();
  if (APPLE_SCRIPTS.test(text)) return false;

  return every(nodes, (node) => {
    const parts = (wanted: string): Syntax[] => node.children.filter(({ field }) => field === wanted);
    const words = (wanted: string): Word[] => parts(wanted).map((part) => valueOf(part, reading));

    switch (node.type) {
      case 'ERROR':
      case 'function_definition':
        return false;
      case 'variable_assignment': {
        const name = parts('name')[0]?.text ?? '';
        // Which of two values it has depends on how the line runs.
        reading.variables[name] = assigned.has(name) ? undefined : words('value')[0];
        assigned.add(name);
        return !(hasCommands && LOADS_CODE.test(name));
      }
      case 'file_redirect': {
        const operator = node.children.find(({ isNamed }) => !isNamed)?.type ?? '';
        const isDescriptor = (word: Word): boolean => operator.endsWith('&') && /^\d$/.test(word ?? '');
        const may = operator.startsWith('<') ? mayRead : mayWrite;
        return every(words('destination'), (word) => isDescriptor(word) || may(word, reading));
      }
      case 'command':
        return isHarmlessCommand(words('name')[0], words('argument'), reading);
      default:
        return true;
    }
  });
}

async function isHarmlessCommand(program: Word, args: Word[], reading: Reading): Promise<boolean> {
  const name = program?.replace(/^\/(usr\/)?bin\//, '') ?? '';
  const [, check] = PROGRAMS.find(([names]) => names.split(' ').includes(name)) ?? [];
  if (check) return check(args, reading);
  return name.includes('/') && isHarmlessScript(program, reading, /^#! ?\S*(\/|\/env +)(ba)?sh\s/);
}

async function isHarmlessScript(word: Word, reading: Reading, start = /^/): Promise<boolean> {
  if (!word || word.startsWith('-') || reading.depth >= MAX_DEPTH) return false;

  const path = resolve(reading.cwd, word);
  if (await reading.isChangeable(path)) return false;

  const text = await readText(path, MAX_SCRIPT_MEGABYTES).catch(() => undefined);
  if (text === undefined || !start.test(text)) return false;
  return isHarmlessText(text, { ...reading, depth: reading.depth + 1 });
}

/** A file in the folder may be a link to a secret. A word that names no file is a flag or a pattern. */
async function mayRead(word: Word, { cwd, isChangeable }: Reading): Promise<boolean> {
  if (word === undefined) return false;

  const path = resolve(cwd, fromGitBash(word));
  return !(await lstat(path).catch(() => undefined)) || !(await isChangeable(path));
}

/** A file in the folder may be a link to `.bashrc`. */
async function mayWrite(word: Word, { cwd, isChangeable }: Reading): Promise<boolean> {
  return word !== undefined && !(await isChangeable(resolve(cwd, fromGitBash(word))));
}

function valueOf(node: Syntax, reading: Reading): Word {
  const { type, text, children } = node;

  switch (type) {
    case 'word':
      return /[*?[{\\]/.test(text) && text !== '['
        ? undefined
        : text.replace(/^~(?=\/|$)/, () => userHomeOf(reading.variables));
    case 'number':
    case 'string_content':
      return text;
    case 'raw_string':
      return text.slice(1, -1);
    case 'simple_expansion':
    case 'expansion':
      return reading.variables[/^\$\{?(\w+)\}?$/.exec(text)?.[1] ?? ''];
    case 'command_name':
    case 'concatenation':
    case 'string': {
      const parts = children.filter((child) => child.type !== '"').map((child) => valueOf(child, reading));
      return parts.includes(undefined) ? undefined : parts.join('');
    }
    case '$':
      return '$';
    default:
      return undefined;
  }
}

/** In order, since an assignment counts for what follows it. */
async function every<T>(items: T[], holds: (item: T) => boolean | Promise<boolean>): Promise<boolean> {
  for (const item of items) if (!(await holds(item))) return false;
  return true;
}
