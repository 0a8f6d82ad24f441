import { basename, relative, sep } from 'node:path';
import { phrase } from '../../../resources/translations';
import { isInScope, MAX_FILES, projectFilesIn, userFiles, type InstructionFile } from './instruction-files';
import { hasSection, loadInstructions, type Section } from './instruction-text';
import type { ExtensionState } from '../../agent/extension-state';
import { foldersDown, instructionFoldersOf, type InstructionFolders } from '../../agent/instruction-folders';
import { describeStack } from './tech-stack';
import { bytesWithin } from '../../agent/token-budget';
import { agentHomesOf } from '../../config/home';
import { isInside, realLocation, shortPath } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import { policyWithoutToolchains, type PolicySources } from '../../permissions/folder-policy';
import { isDependencyFolder } from '../../permissions/sensitive-paths';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { finishedEffects } from '../../agent/gate/finished-effects';

/** The share of the window, and the most bytes, for the prompt's instructions and for those that one step brings. */
const AT_START = [0.15, 65_536] as const;
const ON_TOUCH = [0.08, 32_768] as const;

const ORDER = 'Follow the instructions below. Where they differ, the later and the nearer to a file win.';

/** The topic of the note that stands in for the prompt's instructions after a change of folder. */
const MOVED = 'project';

export async function instructionFoldersIn(
  settings: WorkspaceSettings,
  sources: PolicySources,
): Promise<InstructionFolders> {
  const policy = await policyWithoutToolchains(sources, settings, settings.workspace, 'normal');
  return instructionFoldersOf(policy, agentHomesOf(sources.env, policy.userHome), settings.extensions);
}

/** The user's and the project's instructions: in the prompt, and as notes where they come to apply later. */
export function instructions(sources: PolicySources): Feature {
  const searchOf = perTurn((turn) =>
    instructionFoldersIn(turn, sources).then((sourceFolders) => new Search(sourceFolders)),
  );
  const touchedIn = perTurn(() => new Set<string>());

  const standing = async (
    turn: Turn,
    { sourceFolders }: Search,
    files: InstructionFile[],
  ): Promise<string[]> => {
    const always = files.filter(({ scope }) => !scope);
    const texts = (await load(turn, sourceFolders, always, AT_START)).map(({ text }) => text);
    return [...(texts.length > 1 ? [ORDER] : []), ...texts, ...(await describeStack(sourceFolders))];
  };

  return {
    async inspect(settings) {
      const search = new Search(await instructionFoldersIn(settings, sources));
      const files = [...(await search.ofUser()), ...(await search.ofProject())];
      return Promise.all(files.slice(0, MAX_FILES).map((file) => stateOf(file, search.sourceFolders)));
    },

    async promptSections(turn) {
      const search = await searchOf(turn);
      return standing(turn, search, [...(await search.ofUser()), ...(await search.ofProject())]);
    },

    async beforeRequest(turn) {
      const { prompt, notes } = turn.conversation;
      const opening = `The session has moved to ${turn.workspace}. Project instructions from before no longer apply, unless repeated here.`;
      if (notes[MOVED]?.startsWith(opening) ?? prompt?.notes.folder === notes.folder) return;

      const search = await searchOf(turn);
      const texts = await standing(turn, search, await search.ofProject());
      note(turn, MOVED, [opening, ...texts].join('\n\n'));
    },

    afterCall(turn, { tool, args }, result) {
      const effects = args === undefined ? undefined : finishedEffects(turn, tool, args);
      const { reads = [], writes = [], removes = [], command } = effects ?? {};
      for (const path of [...reads, ...writes, ...removes, ...(command ? [command.cwd] : [])])
        touchedIn(turn).add(path);
      return result;
    },

    // A note may not come between a reply's calls and their results.
    async beforeStep(turn) {
      const paths = [...touchedIn(turn)];
      touchedIn(turn).clear();
      if (paths.length === 0) return undefined;

      const search = await searchOf(turn);
      const files = await search.broughtBy(paths);
      for (const { path, text } of await load(turn, search.sourceFolders, files, ON_TOUCH, (file) =>
        isKnown(turn, file),
      )) {
        note(turn, topicOf(path), text);
        notify(turn, 'info', phrase('instructions.loaded', { path: shortPath(turn.workspace, path) }));
      }
      return undefined;
    },
  };
}

/** Loads a file as a turn would, to learn whether it or one of its imports is withheld or cut. */
async function stateOf(file: InstructionFile, sourceFolders: InstructionFolders): Promise<ExtensionState> {
  const { path, owner, scope, isManual } = file;
  const name = basename(path);
  const { warnings } = await loadInstructions([file], sourceFolders, AT_START[1]);

  return {
    kind: 'instructions',
    name,
    origin: { owner, path },
    status: isManual ? 'off' : 'ready',
    description: scope?.patterns.join(', '),
    detail: isManual ? phrase('lost.manualRule') : undefined,
    unhonoured: warnings.map((reason) => ({ name, path, reason })),
  };
}

/** Finds instruction files, and looks into each folder once in a turn. */
class Search {
  private readonly byFolder = new Map<string, InstructionFile[]>();
  private readonly brought = new Set<InstructionFile>();
  private user: Promise<InstructionFile[]> | undefined;

  constructor(readonly sourceFolders: InstructionFolders) {}

  ofUser(): Promise<InstructionFile[]> {
    return (this.user ??= userFiles(this.sourceFolders));
  }

  async ofProject(folders = this.sourceFolders.project): Promise<InstructionFile[]> {
    for (const folder of folders) {
      if (!this.byFolder.has(folder))
        this.byFolder.set(folder, await projectFilesIn(folder, this.sourceFolders));
    }
    return folders.flatMap((folder) => this.byFolder.get(folder) ?? []);
  }

  /** The files in the folders on the way to these paths, and the rules that cover them. Each is given once. */
  async broughtBy(paths: string[]): Promise<InstructionFile[]> {
    const { root, project } = this.sourceFolders;
    const standing = [...(await this.ofUser()), ...(await this.ofProject())];
    const before = this.brought.size;

    for (const given of paths) {
      const path = await realLocation(given).catch(() => given);
      if (!isInside(root, path) || relative(root, path).split(sep).some(isDependencyFolder)) continue;

      const nested = await this.ofProject(
        foldersDown(root, path).filter((folder) => !project.includes(folder)),
      );
      for (const file of standing) if (isInScope(file, path)) this.brought.add(file);
      for (const file of nested) if (!file.scope || isInScope(file, path)) this.brought.add(file);
    }
    return [...this.brought].slice(before);
  }
}

async function load(
  turn: Turn,
  sourceFolders: InstructionFolders,
  files: InstructionFile[],
  [share, most]: readonly [number, number],
  isLoaded?: (path: string) => boolean,
): Promise<Section[]> {
  const { sections, warnings } = await loadInstructions(
    files,
    sourceFolders,
    bytesWithin(turn.window, share, most),
    isLoaded,
  );
  for (const warning of warnings) notify(turn, 'warning', warning);
  return sections;
}

/** The log knows, so nothing is loaded twice after a restart. */
function isKnown({ conversation: { prompt, notes } }: Turn, path: string): boolean {
  return topicOf(path) in notes || hasSection(notes[MOVED] ?? prompt?.system ?? '', path);
}

function topicOf(path: string): string {
  return `instructions ${path}`;
}

function note({ session, number, keys }: Turn, topic: string, text: string): void {
  session.log.append({ type: 'context.note', turn: number, topic, text: hideKeys(text, keys) });
}
