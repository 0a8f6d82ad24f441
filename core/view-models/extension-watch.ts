import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { userHomeOf } from '../config/home';
import { watchFolder } from '../files/watch-folder';
import { onChange, type Source } from './live-view';
import type { Services } from './services';

/** An editor saves in several steps. */
const SETTLE_MS = 150;

/** The system allows only so many. What is past this is still read at each turn. */
const MAX_WATCHED = 300;

const AGENT_FOLDER = /^\.(cairn|claude|codex|agents|opencode)$/;
const IN_TOP_FOLDER = /^\.(cairn|claude|codex|agents|opencode|mcp\.json|claude\.json)$/;
const KIND_FOLDER = /^(skills|commands|prompts|agents|plugins)$/;
const IN_AGENT_FOLDER =
  /^(skills|commands|prompts|agents|plugins|settings.*\.json|hooks\.json|config.*\.(yaml|toml))$/;
const ANYTHING = /^(?!node_modules$|\.git$)/;

/** How far below a folder such as `plugins` the files of extensions lie. */
const DEPTH = 3;

/** Calls `refresh` when a file that defines an extension changes, or an extension's state, until the returned function is called. */
export function onExtensionChange(
  services: Services,
  folder: string | null,
  refresh: () => void,
  also: Source[] = [],
): () => void {
  const watchers = new Map<string, () => void>();
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  const unwatch = (path: string): void => {
    watchers.get(path)?.();
    watchers.delete(path);
  };

  // New folders are watched before anything is read, so that no file can appear unseen in between.
  const rearm = async (): Promise<void> => {
    const wanted = await foldersToWatch(services, folder);
    for (const path of watchers.keys()) unwatch(path);
    if (isClosed) return;

    for (const [path, names] of wanted)
      watchers.set(
        path,
        watchFolder(path, async (name) => names.test(name) && settle()),
      );
    refresh();
  };
  const settle = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void rearm(), SETTLE_MS).unref();
  };

  const stopListening = onChange([services.settings, services.extensionEvents, ...also], refresh);
  settle();

  return () => {
    isClosed = true;
    clearTimeout(timer);
    stopListening();
    for (const path of watchers.keys()) unwatch(path);
  };
}

/** Each folder, with the names in it that matter. The nearest to the top come first. */
async function foldersToWatch({ home, env }: Services, folder: string | null): Promise<Map<string, RegExp>> {
  const wanted = new Map<string, RegExp>();

  const descend = async (parents: string[], names: RegExp, chosen: RegExp): Promise<string[]> => {
    const fitting = parents.slice(0, MAX_WATCHED - wanted.size);
    for (const path of fitting) wanted.set(path, names);

    const children = fitting.map(async (path) =>
      (await readdir(path, { withFileTypes: true }).catch(() => []))
        .filter((entry) => !entry.isFile() && chosen.test(entry.name))
        .map(({ name }) => join(path, name)),
    );
    return (await Promise.all(children)).flat();
  };

  const agents = await descend([...(folder ? [folder] : []), userHomeOf(env)], IN_TOP_FOLDER, AGENT_FOLDER);
  let level = await descend([home, ...agents], IN_AGENT_FOLDER, KIND_FOLDER);
  for (let depth = 0; depth <= DEPTH; depth++) level = await descend(level, ANYTHING, ANYTHING);
  return wanted;
}
