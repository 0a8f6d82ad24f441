import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { wordsIn, type IsChangeable, type Program } from '../../agent/programs/program';
import { userHomeOf, type Environment } from '../../config/home';
import { folderVariables } from '../../config/variables';
import type { Launch } from '../../sandbox/sandbox';
import { serverFolder, type UsableServer } from './declared-servers';
import type { Program as Target } from './definition';

const PROJECT_VARIABLES = Object.keys(folderVariables('.'));

/** Commands that run what the working folder defines, and so would find nothing elsewhere. */
const RUNS_PROJECT =
  /^((npm|pnpm|yarn|bun|uv|poetry|pipenv|cargo|go|dotnet|deno|bundle)(\.exe|\.cmd)? (run|start|task|exec)|make|just)\b/;

/**
 * A stdio server as the program gate sees it. One that is installed elsewhere needs its network and its own files, so it
 * stays outside the sandbox. It then starts in an empty folder, where it finds none of the project's code or settings.
 */
export function programOf(
  { name, runs = '', origin }: UsableServer,
  { command, args, cwd, env: own, isCwdChosen }: Target,
  inherited: Environment,
  home: string,
): Program {
  const launch = { program: command, args, cwd, env: { ...inherited, ...own } };
  const values = Object.entries(own).flatMap(([key, value]) =>
    PROJECT_VARIABLES.includes(key) ? [] : (value ?? []),
  );
  // An argument may be a whole line for a shell.
  const words = [command, ...args, ...args.flatMap((word) => wordsIn(word, launch.env)), ...values];

  const needsFolder = async (isChangeable: IsChangeable): Promise<boolean> =>
    (await isChangeable(cwd)) &&
    (isCwdChosen ||
      RUNS_PROJECT.test(`${basename(command)} ${args[0]}`) ||
      args.some((word) => isInstalledIn(cwd, word)));

  const harmless = async (isChangeable: IsChangeable, named: string[]): Promise<Launch | undefined> => {
    // Programs look for packages in the user's home from any folder.
    if (named.length > 0 || (await needsFolder(isChangeable)) || (await isChangeable(userHomeOf(inherited))))
      return undefined;

    const withheld = Object.fromEntries(PROJECT_VARIABLES.map((key) => [key, undefined]));
    const env = { ...inherited, ...own, ...withheld };
    return { ...launch, cwd: isCwdChosen ? cwd : serverFolder(home, null), env };
  };

  const readable = [cwd, ...(origin.plugin ? [origin.plugin.root] : [])];
  return { id: `mcp:${name}`, line: runs, launch, words, harmless, readable, variables: Object.keys(own) };
}

/** Whether the folder has its own package or module of this name, which `npx` or `python -m` would take. */
function isInstalledIn(folder: string, word: string): boolean {
  const name = word.replace(/(?<=.)@[^/]*$/, '');
  if (!/^[@\w][\w./-]*$/.test(name)) return false;

  const module = name.replaceAll('.', '/');
  return [`node_modules/${name}`, `node_modules/.bin/${name}`, module, `${module}.py`].some((path) =>
    existsSync(join(folder, path)),
  );
}
