import { posix, type ParsedPath } from 'node:path';
import type { Turn } from '../../agent/turn';
import { UserError } from '../../errors/user-error';
import { isObject } from '../../model/json';
import type { WorkflowNode } from './format';
import { effectsOf } from './node-calls';
import { PLACEHOLDER, type Field } from './ports';
import { asShellData, INTERPRETER, SCRIPT_FLAG } from './shell-data';
import { asText, mapText, type Values } from './values';

/** What a text is for, which decides how a value is put into it. */
type Use = 'text' | 'argument' | 'path' | 'pattern' | 'url' | 'sh' | 'otherShell';

const ONLY_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER.source})$`, 'u');

/** Tools from outside declare no paths, so a field's name is all there is to go by. */
const PATH_FIELD = /path|file|folder|dir|cwd|^(program|moves|source|destination)$/i;

const SHELL = /(^|[/\\])(ba|da|k|z)?sh(\.exe)?$/i;
const OTHER_SHELL = /(^|[/\\])(cmd|powershell|pwsh|fish)(\.exe)?$/i;

const RUNS_SCRIPT = new RegExp(String.raw`(^|[/\\])${INTERPRETER.source}(\.exe)? ${SCRIPT_FLAG.source}$`);

const WORD_START = /(^|[\s<>])["']?$/;

const FILE_PARTS = new Map<string, (path: ParsedPath) => string>([
  ['name', ({ base }) => base],
  ['stem', ({ name }) => name],
  ['ext', ({ ext }) => ext.slice(1)],
  ['folder', ({ dir }) => dir || '.'],
]);

/** A node's values with each template filled in, less the inputs that only the templates take. */
export function filledValues(node: WorkflowNode, fields: Field[], values: Values, turn: Turn): Values {
  const entries = fields.flatMap(({ name, type, isTemplate, isPlaceholder }) => {
    const value = values[name];
    if (value === undefined || isPlaceholder) return [];
    if (!isTemplate) return [[name, value]];

    const filled = mapText(value, (text) => {
      const [, whole, part] = ONLY_PLACEHOLDER.exec(text) ?? [];
      const use = useOf(node, name, text, values, turn);
      const keepsType = whole !== undefined && type !== 'text' && (part === undefined || use === 'text');
      return keepsType ? valueOf(values, whole, part) : fill(text, values, use);
    });
    return [[name, filled]];
  });
  return Object.fromEntries(entries);
}

function useOf(node: WorkflowNode, field: string, text: string, values: Values, turn: Turn): Use {
  if (node.type === 'program' && field === 'args') {
    const args = [values.args].flat();
    const isScript = args.slice(0, args.indexOf(text)).findLast(isScriptFlag) !== undefined;
    if (isScript && OTHER_SHELL.test(asText(values.program))) return 'otherShell';

    // Those after the script are its `$0`, `$1` and on.
    const script = args.slice(args.findIndex(isScriptFlag) + 1).find((arg) => !asText(arg).startsWith('-'));
    if (isScript && text === script && SHELL.test(asText(values.program))) return 'sh';

    const flag = args[args.indexOf(text) - 1] ?? '';
    return RUNS_SCRIPT.test(`${asText(values.program)} ${asText(flag)}`) ? 'otherShell' : 'argument';
  }

  const command = node.tool && effectsOf(turn, { name: node.tool, args: values })?.command;
  if (command && command.line === text) return command.dialect === 'bash' ? 'sh' : 'otherShell';
  if (field === 'url') return 'url';
  if (node.type === 'search' && field === 'pattern') return 'pattern';
  return PATH_FIELD.test(field) ? 'path' : 'text';
}

function isScriptFlag(arg: unknown): boolean {
  return /^(-[a-z]{0,3}c[a-z]{0,3}|\/c|-command)$/i.test(asText(arg));
}

/** What goes in is never looked at again, so data cannot name an input. */
function fill(template: string, values: Values, use: Use): string {
  const withEach = (put: (value: string, at: number, part: string | undefined) => string): string =>
    template.replace(PLACEHOLDER, (found, name: string | undefined, part: string | undefined, at: number) =>
      name === undefined ? found.slice(2, -2) : put(asText(valueOf(values, name, part)), at, part),
    );

  const filled = withEach((value, at, part) => {
    const isPart = part !== undefined;
    const before = template.slice(0, at).replace(PLACEHOLDER, 'x');
    const after = template.slice(template.indexOf('}}', at) + 2);
    if (value === '' && /^["']?\//.test(after) && startsPath(before, use, isPart))
      throw new UserError('node.emptyFolder', { template });

    // The author means such a value to be the command, the address or the folder, or its start.
    const leads = at === 0 && !isPart;
    if (leads && (use === 'url' || ONLY_PLACEHOLDER.test(template))) return value;
    return placed(value, before, use, isPart);
  });

  const climbs = (path: string): number => path.split(/[/\\]/).filter((part) => part === '..').length;
  const meant = withEach((value, at, part) => (at === 0 && part !== 'name' && part !== 'stem' ? value : 'x'));
  if (use === 'path' && climbs(filled) > climbs(meant))
    throw new UserError('node.leavesFolder', { path: filled });
  return filled;
}

/** There an empty value, such as the extension of `README`, would turn `{{item.ext}}/a` into a path from the disk's root. */
function startsPath(before: string, use: Use, isPart: boolean): boolean {
  if (use === 'sh' || use === 'otherShell') return WORD_START.test(before);
  return before === '' && (use === 'path' || (use === 'argument' && isPart));
}

/** A search puts `./` before a name that starts with `-` or `~`, and a part of that path has lost it. */
function placed(value: string, before: string, use: Use, isPart: boolean): string {
  const isCommand = use === 'sh' || use === 'otherShell';
  const startsWord = isCommand ? WORD_START.test(before) : use === 'argument' && before === '';
  if (isPart && startsWord && /^-\D/.test(value)) throw new UserError('node.looksLikeOption', { value });

  if (isCommand) return asShellData(value, before, use === 'sh');
  if (use === 'url') return before === '' ? value : encodeURIComponent(value);
  if (use === 'pattern') return value.replace(/[*?[\]{}()!]/g, '\\$&');
  return use === 'path' && isPart && before === '' ? value.replace(/^~/, './~') : value;
}

/** A part is a field of an object, or a piece of a path. */
function valueOf(values: Values, name: string, part: string | undefined): unknown {
  const value = values[name];
  if (part === undefined) return value;
  if (isObject(value) && Object.hasOwn(value, part)) return value[part];

  const ofPath = FILE_PARTS.get(part);
  if (!ofPath || typeof value !== 'string') throw new UserError('node.noPart', { name, part });
  return ofPath(posix.parse(process.platform === 'win32' ? value.replaceAll('\\', '/') : value));
}
