import { basename } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import { problemOf } from '../../errors/user-error';
import { readText } from '../../files/text-file';
import type { Origin } from '../declarations';
import { literally, quoted } from '../rule-text';
import { addRules, emptyFile, MAX_RULES, type AgentFile } from './agent-file';
import { readCalls, type RuleCall, type Value } from './starlark';

const MAX_MEGABYTES = 1;

type List = 'allow' | 'ask' | 'deny';

const LISTS = new Map<Value, List>([
  ['allow', 'allow'],
  ['prompt', 'ask'],
  ['forbidden', 'deny'],
  ['deny', 'deny'],
]);

/** One of Codex's `.rules` files, as rules of ours. What cannot be read may forbid anything, so every command then asks. */
export async function readCodexRules(origin: Origin): Promise<AgentFile> {
  const found = emptyFile(origin, 'codex', 'rules');
  const { path } = origin;
  const lists: Record<List, string[]> = { allow: [], ask: [], deny: [] };
  const doubt = (name: string, warning: Phrase): void => {
    found.warnings = found.warnings.length > 0 ? found.warnings : [warning];
    found.unhonoured.push({ name, path, reason: phrase('lost.unreadRule'), isGuard: true });
  };

  const text = await readText(path, MAX_MEGABYTES).catch((error: unknown) =>
    doubt(basename(path), problemOf(error).message),
  );
  const { calls, unread } = readCalls(text ?? '');
  let room = MAX_RULES;

  // This says where a program may lie. A restriction of ours holds wherever it does, and a permission only for its bare name.
  for (const call of calls.filter(({ name }) => name !== 'host_executable')) {
    const { list, rules } = rulesOf(call, room) ?? {};
    if (list && rules) lists[list].push(...rules);
    else unread.push(call.line);
    room -= rules?.length ?? 0;
  }
  for (const line of unread.sort((a, b) => a - b))
    doubt(`${basename(path)}:${line}`, phrase('rules.unread', { path, line }));

  const isWhole = found.unhonoured.length === 0;
  addRules(found, 'allow', isWhole ? lists.allow : []);
  addRules(found, 'ask', isWhole ? lists.ask : [...lists.ask, 'Bash']);
  addRules(found, 'deny', lists.deny);
  found.honoured = [...(isWhole ? lists.allow : []), ...lists.ask, ...lists.deny];
  return found;
}

function rulesOf(
  { name, positional, named }: RuleCall,
  room: number,
): { list?: List; rules?: string[] } | undefined {
  const argument = (key: string, index: number): Value | undefined => named.get(key) ?? positional[index];

  if (name === 'network_rule') {
    const host = argument('host', 0);
    const list = LISTS.get(argument('decision', 2) ?? null);
    // A host that is open for one protocol is not thereby open for all.
    const isLeft = list === 'allow' && !/^https?/.test(String(argument('protocol', 1)));
    return typeof host === 'string' ? { list, rules: isLeft ? [] : [`WebFetch(domain:${host})`] } : undefined;
  }

  const isKnown = [...named.keys()].every((key) =>
    /^(pattern|decision|match|not_match|justification)$/.test(key),
  );
  const list = LISTS.get(argument('decision', 1) ?? 'allow');
  if (name !== 'prefix_rule' || !isKnown) return undefined;
  return { list, rules: prefixesOf(argument('pattern', 0), room)?.map((prefix) => `Bash(${prefix} *)`) };
}

/** Every command that a pattern starts, where a list in it is a choice of words. */
function prefixesOf(pattern: Value | undefined, room: number): string[] | undefined {
  if (!Array.isArray(pattern) || pattern.length === 0) return undefined;

  let prefixes = [''];
  for (const part of pattern) {
    const words = [part].flat();
    if (words.length === 0 || prefixes.length * words.length > room) return undefined;
    if (!words.every((word) => typeof word === 'string')) return undefined;

    prefixes = prefixes.flatMap((start) => words.map((word) => `${start} ${literally(quoted(word))}`));
  }
  return prefixes.map((prefix) => prefix.slice(1));
}
