import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { agentHomesOf, userHomeOf } from '../config/home';
import { watchFolder } from '../files/watch-folder';
import { onChange, type Source } from '../session/live-view';
import type { Services } from '../agent/services';

/** An editor saves in several steps. */
const SETTLE_MS = 150;

/** The system allows only so many. What is past this is still read at each turn. */
const MAX_WATCHED = 300;

const AGENT_FOLDER = /^\.(cairn|claude|codex|agents|opencode)$/;
const IN_TOP_FOLDER = /^\.(cairn|claude|codex|agents|opencode|mcp\.json|claude\.json)$/;
const KIND_FOLDER = /^(skills|commands|prompts|agents|plugins|rules)$/;
const IN_AGENT_FOLDER =
  /^(skills|commands|prompts|agents|plugins|rules|settings.*\.json|hooks\.json|config.*\.(yaml|toml))$/;
const ANYTHING = /^(?!node_modules$|\.git$)/;

/** How far below a folder such as `plugins` the files of extensions lie. */
const DEPTH = 3;

interface Watch {
  listeners: Set<() => void>;
  close(): void;
}

/** By folder. Several views of one folder are open at once, and one set of watchers serves them all. */
const watches = new WeakMap<Services, Map<string | null, Watch>>();

/** Calls `refresh` when a file that defines an extension changes, or an extension's state, until the returned function is called. */
export function onExtensionChange(
  services: Services,
  folder: string | null,
  refresh: () => void,
  also: Source[] = [],
): () => void {
  const open = watches.get(services) ?? new Map<string | null, Watch>();
  const watch = open.get(folder) ?? watchFiles(services, folder);
  watches.set(services, open.set(folder, watch));

  watch.listeners.add(refresh);
  const stopListening = onChange([services.settings, services.extensionEvents, ...also], refresh);

  return () => {
    stopListening();
    if (!watch.listeners.delete(refresh) || watch.listeners.size > 0) return;

    watch.close();
    open.delete(folder);
  };
}

function watchFiles(services: Services, folder: string | null): Watch {
  const listeners = new Set<() => void>();
  const stops: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;

  const unwatch = (): void => {
    for (const stop of stops.splice(0)) stop();
  };

  // New folders are watched before anything is read, so that no file can appear unseen in between.
  const rearm = async (): Promise<void> => {
    const wanted = await foldersToWatch(services, folder);
    unwatch();
    if (listeners.size === 0) return;

    for (const [path, names] of wanted)
      stops.push(watchFolder(path, async (name) => names.test(name) && settle()));
    for (const listener of listeners) listener();
  };
  const settle = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void rearm(), SETTLE_MS).unref();
  };
  const close = (): void => {
    clearTimeout(timer);
    unwatch();
  };

  settle();
  return { listeners, close };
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
  const { claude, codex } = agentHomesOf(env);
  let level = await descend([...new Set([home, ...agents, claude, codex])], IN_AGENT_FOLDER, KIND_FOLDER);
  for (let depth = 0; depth <= DEPTH; depth++) level = await descend(level, ANYTHING, ANYTHING);
  return wanted;
}
