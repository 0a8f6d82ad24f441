import { phrase, type Phrase, type StringKey } from '../../resources/translations';

/** Something in another agent's set-up that Cairn does not do as it is written. It holds no value, and so no secret. */
export interface Unhonoured {
  /** As the file spells it: a key, an event, a field or a rule. */
  name: string;
  /** The file that has it. */
  path: string;
  /** What happens instead. */
  reason: Phrase;
  /** It was there to hold the agent back, so it is shown first. */
  isGuard?: boolean;
}

/** Rows of names, each with its reason. A name with a star stands for all that start so. */
export type Reasons = readonly (readonly [names: string, reason: StringKey, isGuard?: 'guard'])[];

/** Whether a name is in a list that is separated by spaces, where `ab*` stands for all that start with `ab`. */
export function isAmong(names: string, name: string): boolean {
  return names
    .split(/\s+/)
    .some((each) => (each.endsWith('*') ? name.startsWith(each.slice(0, -1)) : each === name));
}

/** Names each key that is not among `passed`, with the first reason that fits it, or else as unknown. */
export function unhonouredKeys(
  keys: string[],
  path: string,
  passed: string,
  reasons: Reasons = [],
): Unhonoured[] {
  return keys
    .filter((name) => !isAmong(passed, name))
    .map((name) => {
      const [, reason = 'lost.unknown', guard] = reasons.find(([names]) => isAmong(names, name)) ?? [];
      return { name, path, reason: phrase(reason), ...(guard && { isGuard: true }) };
    });
}

/** Claude Code's placeholders in a text, for which Cairn has no value. */
export function unfilledPlaceholders(text: string, path: string): Unhonoured[] {
  const names = new Set(text.match(/\$\{(CLAUDE_PLUGIN_DATA|CLAUDE_EFFORT)\}/g));
  return [...names].map((name) => ({ name, path, reason: phrase('lost.placeholder') }));
}
