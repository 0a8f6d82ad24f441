import { createContext, Script } from 'node:vm';
import { standsFor } from '../../permissions/tool-names';

/** Says whether a hook wants an occasion that goes by these names, our own first. It throws if it cannot tell. */
export type Matcher = (names: string[]) => boolean;

export const ANYTHING: Matcher = () => true;

const NAME_LIST = /^[\w\s,|-]+$/;

/** An expression can backtrack for ever even on a short name, and only a script can be interrupted. */
const REGEX_PATIENCE_MS = 250;

/** Plain names and lists of them are exact, and anything else is an unanchored regular expression. A bad one throws. */
export function matcherOf(written: string): Matcher {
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
