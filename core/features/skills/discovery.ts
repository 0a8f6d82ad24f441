import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { phrase } from '../../../resources/translations';
import type { Origin, Plugin } from '../../config/declarations';
import { pluginFolders } from '../../config/plugins/find-plugins';
import {
  AGENT_FOLDERS,
  loadablePath,
  namesIn,
  spellingOf,
  type InstructionFolders,
} from '../../agent/instruction-folders';
import { problemOf, UserError } from '../../errors/user-error';
import { realLocation } from '../../files/real-path';
import { readText } from '../../files/text-file';
import { withOtherSwitches } from './other-switches';
import { byName, parsePromptFile, type Found, type PromptFile } from './prompt-file';

const MAX_MEGABYTES = 1;
const MAX_PER_SOURCE = 500;
const MAX_COMMAND_DEPTH = 3;

const BUILT_IN = {
  skill: import.meta.glob<string>('../../../resources/skills/*/SKILL.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
  command: import.meta.glob<string>('../../../resources/commands/*.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
};

export type PromptKind = keyof typeof BUILT_IN;

/** Its `path` is a folder. */
interface Source extends Origin {
  firstArgument?: 0 | 1;
}

/** In rising order: a project's beats the user's, a nearer one a farther, and ours another agent's. */
function sourcesOf(kind: PromptKind, sourceFolders: InstructionFolders, plugins: Plugin[]): Source[] {
  const plural = `${kind}s` as const;
  const { userHome, home } = sourceFolders.policy;
  const { homes } = sourceFolders;

  const others =
    kind === 'command' ? [join(userHome, '.config/opencode/commands'), join(homes.codex, 'prompts')] : [];
  const ofUser = [...others, ...sourceFolders.user.map((folder) => join(folder, plural))];
  const ofProject = sourceFolders.project
    .flatMap((folder) => ['.opencode', ...AGENT_FOLDERS].map((name) => join(folder, name, plural)))
    .filter((folder) => !ofUser.includes(folder));

  const source =
    (owner: Origin['owner']) =>
    (folder: string): Source => {
      const agent = dirname(folder) === home ? '.cairn' : basename(dirname(folder));
      if (agent === '.cairn') return { owner, path: folder };
      return {
        owner,
        path: folder,
        firstArgument: agent === '.claude' || dirname(folder) === homes.claude ? 0 : 1,
      };
    };
  return [
    ...pluginFolders(plugins, plural),
    ...ofUser.map(source('user')),
    ...ofProject.map(source('project')),
  ];
}

export async function discover(
  kind: PromptKind,
  sourceFolders: InstructionFolders,
  plugins: Plugin[],
): Promise<Found> {
  const sources = sourcesOf(kind, sourceFolders, plugins);
  const listings = await Promise.all(
    sources.map(({ path }) => (kind === 'skill' ? skillsIn : commandsIn)(path)),
  );
  const files = await builtIn(kind);
  const problems: Found['problems'] = [];

  for (const [index, { path: folder, firstArgument, ...from }] of sources.entries()) {
    const listed = listings[index] ?? [];
    if (listed.length > MAX_PER_SOURCE) {
      const message = phrase('skills.tooMany', { path: folder, limit: MAX_PER_SOURCE });
      problems.push({ name: basename(folder), origin: { ...from, path: folder }, message });
    }

    for (const { name, path } of listed.slice(0, MAX_PER_SOURCE)) {
      const origin = { ...from, path };
      try {
        const { text, home } = await load(origin, sourceFolders);
        const file = await parsePromptFile(text, {
          kind,
          name,
          origin,
          firstArgument,
          folder: kind === 'skill' ? home : undefined,
        });
        if (file) files.push(await withOtherSwitches(file, sourceFolders));
      } catch (error) {
        problems.push({ name, origin, message: problemOf(error).message });
      }
    }
  }
  return { files: byName(files), problems };
}

async function builtIn(kind: PromptKind): Promise<PromptFile[]> {
  const parsed = Object.entries(BUILT_IN[kind]).map(([path, text]) => {
    const name = basename(path.replace(/(\/SKILL)?\.md$/, ''));
    return parsePromptFile(text, { kind, name, origin: { owner: 'built-in', path: '' } });
  });
  return (await Promise.all(parsed)).filter((file) => file !== undefined);
}

async function load(
  { path, owner, plugin }: Origin,
  sourceFolders: InstructionFolders,
): Promise<{ text: string; home: string }> {
  // A plugin is held to its own folder, as a project is.
  const real = plugin
    ? await loadablePath(path, 'plugin', { ...sourceFolders, root: plugin.root })
    : await loadablePath(path, owner === 'project' ? 'project' : 'user', sourceFolders);
  if (!real) throw new UserError('instructions.withheld', { path });

  // Somebody else's folder may link anywhere, so only the place of the file that was checked counts.
  const home = owner === 'user' && !plugin ? await realLocation(dirname(path)) : dirname(real);
  return { text: (await readText(real, MAX_MEGABYTES)) ?? '', home };
}

interface Listed {
  name: string;
  path: string;
}

/** A plugin may name one skill's own folder. */
async function skillsIn(folder: string): Promise<Listed[]> {
  const names = await namesIn(folder);
  const own = spellingOf('SKILL.md', names);
  if (own) return [{ name: basename(folder), path: join(folder, own) }];

  const listed = names.slice(0, MAX_PER_SOURCE * 2).map(async (name) => {
    const file = spellingOf('SKILL.md', await namesIn(join(folder, name)));
    return file ? [{ name, path: join(folder, name, file) }] : [];
  });
  return (await Promise.all(listed)).flat();
}

/** `git/push.md` is `git:push`. A plugin may name a single file. */
async function commandsIn(path: string, route: string[] = []): Promise<Listed[]> {
  if (/\.md$/i.test(path) && !(await stat(path).catch(() => undefined))?.isDirectory()) {
    const name = (route.join(':') || basename(path)).replace(/\.md$/i, '');
    return /(^|:)readme$/i.test(name) ? [] : [{ name, path }];
  }

  const found: Listed[] = [];
  for (const name of route.length < MAX_COMMAND_DEPTH ? await namesIn(path) : []) {
    if (!name.startsWith('.') && found.length <= MAX_PER_SOURCE)
      found.push(...(await commandsIn(join(path, name), [...route, name])));
  }
  return found;
}
