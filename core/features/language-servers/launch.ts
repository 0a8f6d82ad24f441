import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Program } from '../../agent/programs/program';
import { variable, type Environment } from '../../config/home';
import { expandVariables, folderVariables } from '../../config/variables';
import { readDataFile } from '../../files/data-file';
import { expandHome } from '../../files/expand-home';
import { firstProgram, pathFolders } from '../../workspace/find-program';
import type { Definition, ServerEntry } from './definitions';

const IS_WINDOWS = process.platform === 'win32';

/** A server whose program is there, and how to start it in one folder. */
export interface Launch {
  name: string;
  definition: Definition;
  workspace: string;
  program: string;
  args: string[];
  env: Environment;
  pluginRoot?: string;
  /** What the user is shown. */
  line: string;
  /** Changes with anything that would make it another server. */
  version: string;
}

/** Looks for the program, and runs nothing. A project's own copy comes first, as its version is the one that counts. */
export async function launchOf(
  { name, origin, definition }: ServerEntry,
  workspace: string,
  inherited: Environment,
): Promise<Launch | undefined> {
  if (!definition) return undefined;

  const known = { ...inherited, ...folderVariables(workspace, origin.plugin?.root) };
  const expand = (text: string): string => expandVariables(text, (key) => variable(known, key));

  const own = Object.fromEntries(Object.entries(definition.env).map(([key, value]) => [key, expand(value)]));
  const env = { ...known, ...own };
  const program = await findServer(expandHome(expand(definition.command)), workspace, env);
  if (!program || (definition.requires && !(await comesFrom(program, definition.requires)))) return undefined;

  const args = definition.args.map(expand);
  const line = [program, ...definition.args].join(' ');
  const version = JSON.stringify([workspace, program, args, definition]);
  return {
    name,
    definition,
    workspace,
    ...throughShim(program, args, env),
    env,
    pluginRoot: origin.plugin?.root,
    line,
    version,
  };
}

/** No server is harmless: each loads the folder's plugins, build scripts or settings. None needs to change the folder. */
export function programOf({ name, line, program, args, workspace, env, pluginRoot }: Launch): Program {
  return {
    id: `lsp:${name}`,
    line,
    launch: { program, args, cwd: workspace, env },
    words: [program, ...args],
    readable: pluginRoot ? [pluginRoot] : [],
    onlyReads: true,
  };
}

function findServer(command: string, workspace: string, env: Environment): Promise<string | undefined> {
  const folders = [join(workspace, 'node_modules', '.bin'), ...pathFolders(env)];
  const places = /[/\\]/.test(command)
    ? [resolve(workspace, command)]
    : folders.map((each) => join(each, command));

  const endings = IS_WINDOWS && !/\.(exe|cmd|bat)$/i.test(command) ? ['.exe', '.cmd', '.bat'] : [''];
  return firstProgram(places.flatMap((place) => endings.map((ending) => place + ending)));
}

/** npm links to a package's program, or on Windows puts a script beside the package. pnpm always does that. */
async function comesFrom(program: string, wanted: NonNullable<Definition['requires']>): Promise<boolean> {
  const beside = dirname(program);
  const packages = [
    dirname(dirname(await realpath(program))),
    join(beside, '..', wanted.package),
    join(beside, 'node_modules', wanted.package),
  ];

  for (const folder of packages) {
    const { name, version } =
      (await readDataFile(join(folder, 'package.json')).catch(() => undefined))?.data ?? {};
    if (name === wanted.package) return Number.parseInt(String(version)) >= wanted.major;
  }
  return false;
}

/** Windows starts a `.cmd` file only through its interpreter, where a caret keeps a character from being syntax. */
function throughShim(program: string, args: string[], env: Environment): Pick<Launch, 'program' | 'args'> {
  if (!IS_WINDOWS || /\.exe$/i.test(program)) return { program, args };

  // Node puts quotes around a word with a space in it, and those do the same.
  const escape = (word: string): string => (/\s/.test(word) ? word : word.replace(/[&|<>^()]/g, '^$&'));
  const interpreter = join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:/Windows', 'System32', 'cmd.exe');
  return { program: interpreter, args: ['/d', '/c', 'call', ...[program, ...args].map(escape)] };
}
