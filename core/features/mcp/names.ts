import { jsonDigest } from '../../files/digest';

/** Providers allow no longer name for a tool. */
const MAX_NAME = 64;

/** This leaves a server's tools 25 characters of their own. */
const MAX_SERVER = 32;

const HASH_LENGTH = 6;

/** By server, what the names of its tools start with. No prefix is the start of another, so a rule for one covers no other. */
export function prefixesOf(servers: string[]): Map<string, string> {
  const clean = (name: string): string => name.replace(/[^A-Za-z0-9-]+/g, '_').replace(/^_|_$/g, '');
  const names = distinctNames(servers, clean, MAX_SERVER);
  return new Map([...names].map(([server, name]) => [server, `mcp__${name}__`]));
}

/** By a server's own name for each tool or prompt, the name that it has here. */
export function fullNamesOf(prefix: string, own: string[]): Map<string, string> {
  const names = distinctNames(own, (name) => name.replace(/[^\w-]/g, '_'), MAX_NAME - prefix.length);
  return new Map([...names].map(([name, short]) => [name, prefix + short]));
}

/**
 * A name that is too long, or that would read as another does, ends in a hash of itself. Rules and commands
 * ignore case. The outcome does not depend on the order of the names, so a saved rule goes on meaning one tool.
 */
function distinctNames(names: string[], clean: (name: string) => string, room: number): Map<string, string> {
  const keyOf = (name: string): string => clean(name).toLowerCase();
  const alike = new Map<string, string[]>();
  for (const name of new Set(names)) alike.set(keyOf(name), [...(alike.get(keyOf(name)) ?? []), name]);

  const fit = (name: string): string => {
    const rivals = alike.get(keyOf(name)) ?? [];
    const [keeper] = rivals.length === 1 ? rivals : rivals.filter((each) => clean(each) === each).sort();
    const cleaned = clean(name);
    if (name === keeper && cleaned.length <= room && /[A-Za-z0-9]/.test(cleaned)) return cleaned;

    const start = cleaned.slice(0, room - HASH_LENGTH - 1).replace(/_+$/, '');
    return [start, jsonDigest(name).slice(0, HASH_LENGTH)].filter(Boolean).join('_');
  };
  return new Map(names.map((name) => [name, fit(name)]));
}
