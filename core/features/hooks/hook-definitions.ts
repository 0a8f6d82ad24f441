import { basename } from 'node:path';
import { createContext, Script } from 'node:vm';
import { z } from 'zod';
import { hint } from '../../../resources/translations/hints';
import { phrase, type Detail, type Phrase } from '../../../resources/translations';
import { isLayer } from '../../config/config-file';
import { jsonDigest } from '../../files/digest';
import type { Declaration, Extensions, Origin } from '../../config/declarations';
import { ruleSchema } from '../../config/schema';
import type { Unhonoured } from '../../config/unhonoured';
import { faultOf, inWords } from '../../errors/input-faults';
import { brokenAt, type Keys } from '../../files/data-file';
import { standsFor } from '../../permissions/tool-names';
import { eventNamed, HOOK_EVENTS, traitsOf, type HookEvent } from './hook-events';
import { inOurNames, turnedOffIn, unhonouredFields } from './other-dialects';

/** For one event in one file. Each is a process, and they run one after another. */
const MAX_HOOKS = 100;

/** The files of other agents that have hooks in them. A broken `.mcp.json` hides no guard. */
const MAY_HOLD_HOOKS = /^((managed-)?settings(\.local)?\.json|hooks\.json|config\.toml)$/i;

/** Accepts `"30"` for 30. */
const number = z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.number());

const commandSchema = z.object({
  command: z.string(hint('hookCommand')).trim().min(1).max(40_000),
  /** With these, `command` is a program, and no shell reads either. */
  args: z.array(z.string()).optional(),
  /** In seconds. Some people write milliseconds, and a day is already for ever. */
  timeout: number
    .pipe(z.number().positive())
    .transform((seconds) => Math.min(seconds, 86_400))
    .default(600),
  priority: number.default(0),
  async: z.boolean().default(false),
  /** It runs in the background, and sends the model back to work if it blocks. */
  asyncRewake: z.boolean().default(false),
  rewakeMessage: z.string().optional(),
  if: ruleSchema.optional(),
});
export type HookCommand = z.infer<typeof commandSchema>;

interface Listed {
  /** It stays the same for as long as the definition does, so that `disabled` can name it. */
  name: string;
  origin: Origin;
  /** The matcher as it was written. */
  pattern: string;
  /** The file in which its own agent's settings turn it off. */
  offIn?: string;
  unhonoured?: Unhonoured[];
}

interface Attached extends Listed {
  event: HookEvent;
  matches: Matcher;
}

export type RunnableHook = Attached & HookCommand & { kind: 'command'; dialect: Declaration['dialect'] };

/** A broken definition fails whenever it would have run, so that a typing mistake opens no gate. */
export type Hook =
  | RunnableHook
  | (Attached & { kind: 'broken'; problem: Phrase; if?: string; isUnsupported?: true });

export type HookEntry = Hook | (Listed & { kind: 'unsupported'; problem: Phrase });

const parsed = new WeakMap<Extensions, HookEntry[]>();

/** Every hook that a workspace declares, whether or not it may run, in the order of the files. */
export function hookEntries(extensions: Extensions): HookEntry[] {
  const known = parsed.get(extensions);
  if (known) return known;

  const all = [
    ...extensions.broken
      .filter(({ path }) => MAY_HOLD_HOOKS.test(basename(path)))
      .map(({ message, ...origin }) => unreadable(origin, message)),
    ...extensions.declarations.flatMap((declaration) => entriesIn(declaration, extensions)),
  ];
  const entries = [...new Map(all.map((entry) => [entry.name, entry])).values()];
  parsed.set(extensions, entries);
  return entries;
}

/** What cannot be read may hold a guard on any tool. */
function unreadable(origin: Origin, problem: Phrase): Hook {
  const listed = listedAs('PreToolUse', origin, '', 'unreadable');
  return { ...listed, kind: 'broken', event: 'PreToolUse', matches: ANYTHING, problem };
}

function listedAs(event: string, origin: Origin, pattern: string, body: unknown): Listed {
  const hash = jsonDigest([origin.path, pattern, body]);
  return { name: `${event}-${hash.slice(0, 8)}`, origin, pattern };
}

function originOf({ owner, path, plugin, isWaiting }: Declaration): Origin {
  return { owner, path, plugin, isWaiting };
}

function faultAt(declaration: Declaration, keys: Keys, detail: string | Detail): Phrase {
  return brokenAt(declaration.path, declaration.lineOf('hooks', keys), detail).problem.message;
}

function entriesIn(declaration: Declaration, extensions: Extensions): HookEntry[] {
  const { hooks = {} } = declaration;
  const origin = originOf(declaration);
  if (!isLayer(hooks)) return [unreadable(origin, faultAt(declaration, [], hint('hookEvents')))];

  return Object.entries(hooks).flatMap(([key, groups]): HookEntry[] => {
    const event = eventNamed(key);
    if (!event) {
      const problem = phrase('hook.unknownEvent', { event: key, events: HOOK_EVENTS.join(', ') });
      // Codex keeps its own notes on hooks in a table beside them.
      const isNotes = declaration.dialect === 'codex' && !Array.isArray(groups);
      return isNotes
        ? []
        : [
            {
              ...listedAs(key, origin, '', 'unknown'),
              kind: 'unsupported',
              problem,
              offIn: turnedOffIn(declaration, [], extensions),
            },
          ];
    }

    const written = itemsOf(groups, [key]).flatMap(handlersIn);
    if (written.length <= MAX_HOOKS)
      return written.map((each) => ({
        ...entryOf(declaration, event, each),
        offIn: turnedOffIn(declaration, each.keys, extensions),
      }));

    const problem = faultAt(declaration, [key], hint('manyHooks', { limit: MAX_HOOKS }));
    return [
      { ...listedAs(event, origin, '', 'too many'), kind: 'broken', event, matches: ANYTHING, problem },
    ];
  });
}

interface Written {
  fields: Record<string, unknown>;
  keys: Keys;
  /** Where those fields are written that its group has handed down. */
  inherited?: Record<string, Keys>;
}

/** A list of one may be written without the list, and a hook that is only a command as that command. */
function itemsOf(value: unknown, keys: Keys): Written[] {
  return [value ?? []].flat().map((item: unknown, index) => ({
    fields: isLayer(item)
      ? Object.fromEntries(Object.entries(item).filter(([, field]) => field !== null))
      : { command: item },
    keys: Array.isArray(value) ? [...keys, index] : keys,
  }));
}

/** A group hands its matcher, priority and timeout down to its `hooks`. With none, it is a hook itself. */
function handlersIn(group: Written): Written[] {
  const { hooks, matcher, priority, timeout } = group.fields;
  if (hooks === undefined) return [group];

  const handed = { matcher, priority, timeout };
  return itemsOf(hooks, [...group.keys, 'hooks']).map(({ fields, keys }) => ({
    fields: { ...handed, ...fields },
    keys,
    inherited: Object.fromEntries(
      Object.keys(handed).flatMap((key) => (key in fields ? [] : [[key, group.keys]])),
    ),
  }));
}

function entryOf(
  declaration: Declaration,
  event: HookEvent,
  { fields, keys, inherited }: Written,
): HookEntry {
  const { type = 'command', matcher } = fields;
  const pattern = traitsOf(event).isMatched ? [matcher ?? []].flat().map(textOf).join('|').trim() : '';
  const body = [type, fields.command ?? fields, fields.args, fields.if];
  const listed = listedAs(event, originOf(declaration), pattern, body);

  const kind = textOf(type).toLowerCase();
  const isUnsupported = ['prompt', 'agent', 'http', 'mcp_tool'].includes(kind);
  // Codex itself runs no hook that is a prompt or an agent.
  const isGuard = event === 'PreToolUse' && (declaration.dialect !== 'codex' || kind === 'mcp_tool');
  if (isUnsupported && !isGuard)
    return { ...listed, kind: 'unsupported', problem: phrase('hook.unsupportedType', { type: kind }) };

  let matches = ANYTHING;
  const broken = (key: string, detail: string | Detail): Hook => {
    const fault = { ...(typeof detail === 'string' ? inWords(detail) : detail), about: key };
    const problem = faultAt(declaration, [...(inherited?.[key] ?? keys), key], fault);
    return { ...listed, kind: 'broken', event, matches, problem };
  };

  if ([matcher].flat().some(isLayer)) return broken('matcher', hint('matcher'));
  try {
    matches = matcherOf(pattern);
  } catch {
    return broken('matcher', hint('pattern'));
  }
  if (isUnsupported) {
    const problem = phrase('hook.unsupportedGuard', { type: kind, path: declaration.path });
    return {
      ...listed,
      kind: 'broken',
      event,
      matches,
      problem,
      isUnsupported,
      if: ruleSchema.safeParse(fields.if).data,
    };
  }
  if (kind !== 'command') return broken('type', hint('command'));

  const { data, error } = commandSchema.safeParse(inOurNames(fields));
  if (!data) return broken(String(error.issues[0]?.path[0]), faultOf(error.issues[0]));

  const { dialect, path } = declaration;
  const unhonoured = unhonouredFields(fields, Object.keys(commandSchema.shape), path);
  return {
    ...listed,
    ...data,
    async: data.async || data.asyncRewake,
    kind: 'command',
    event,
    matches,
    dialect,
    unhonoured,
  };
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Says whether a hook wants an occasion that goes by these names, our own first. It throws if it cannot tell. */
type Matcher = (names: string[]) => boolean;

const ANYTHING: Matcher = () => true;

const NAME_LIST = /^[\w\s,|-]+$/;

/** An expression can backtrack for ever even on a short name, and only a script can be interrupted. */
const REGEX_PATIENCE_MS = 250;

/** Plain names and lists of them are exact, and anything else is an unanchored regular expression. A bad one throws. */
function matcherOf(written: string): Matcher {
  if (written === '' || written === '*') return ANYTHING;

  if (NAME_LIST.test(written)) {
    const wanted = written.split(/[,|]/).map((each) => each.trim().toLowerCase());
    const isServer = (each: string, name: string): boolean =>
      each.startsWith('mcp__') && standsFor(each, name);
    return (names) =>
      wanted.some((each) => names.some((name) => name.toLowerCase() === each || isServer(each, name)));
  }

  const regex = new RegExp(written);
  return (names) =>
    new Script('names.some((name) => regex.test(name))').runInContext(createContext({ regex, names }), {
      timeout: REGEX_PATIENCE_MS,
    }) === true;
}
