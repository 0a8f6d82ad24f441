const isFlag = (word: string | undefined): boolean => /^-./.test(word ?? '');

/** `-rf` is `-r` and `-f`. A longer one is taken for a name, as `-delete` is. */
const singly = (flag: string): string[] =>
  /^-[a-z]{2,4}$/i.test(flag) ? Array.from(flag.slice(1), (letter) => `-${letter}`) : [flag];

/**
 * Whether a command is what a pattern such as `git push --force *` names, with its flags in other
 * places or groups, or with more flags between the words. Only a rule that restricts matches so.
 */
export function matchesReordered(pattern: string, [program, ...args]: string[] = []): boolean {
  const [, body] = /^([^*'"\\]+)[ :]\*$/.exec(pattern.trim()) ?? [];
  const [name, ...named] = body?.trim().split(/\s+/) ?? [];
  if (name === undefined || name !== program) return false;

  const given = new Set(
    args.filter(isFlag).flatMap((flag) => [flag.replace(/=.*/s, ''), flag, ...singly(flag)]),
  );
  const hasFlags = named
    .filter(isFlag)
    .flatMap(singly)
    .every((flag) => given.has(flag));
  const awaited = named.filter((word) => !isFlag(word));

  for (const [index, word] of args.entries()) {
    if (word === awaited[0]) awaited.shift();
    // A word after a flag may be its value.
    else if (!isFlag(word) && !isFlag(args[index - 1])) break;
  }
  return hasFlags && awaited.length === 0;
}
