import { sep } from 'node:path';
import pLimit from 'p-limit';
import type { Phrase } from '../../../resources/translations';
import {
  EXTENSION_KINDS,
  lostOf,
  plainName,
  type ExtensionKind,
  type ExtensionState,
} from '../../agent/extension-state';
import type { Services } from '../../agent/services';
import { settingsAt, type SettingsSources, type WorkspaceSettings } from '../../agent/workspace-settings';
import { agentHomesOf, type AgentHomes } from '../../config/home';
import type { Unhonoured } from '../../config/unhonoured';
import { OTHER_AGENTS, type OtherAgent } from '../../session/event-parts';
import { realFolder } from '../../workspace/folder';
import { claudeSessions } from './claude-sessions';
import { codexSessions } from './codex-sessions';
import type { SessionFile } from './items';
import { Ledger } from './ledger';
import { codexProviders, type CodexProvider, type ProviderSources } from './providers';

const READ_AT_ONCE = 8;

/** Each agent's files outside its home: a project's, and an organisation's. */
const FILES_OF: Record<OtherAgent, RegExp> = {
  claude: /\/\.claude\/|\/(CLAUDE(\.local)?\.md|\.claude\.json|\.mcp\.json|managed-settings\.json)$/,
  codex: /\/\.(codex|agents)\/|^\/etc\/codex\/|\/AGENTS(\.override)?\.md$/,
};

export interface ImportServices
  extends SettingsSources, ProviderSources, Pick<Services, 'sessions' | 'settings'> {
  /** The state of every feature's extensions. It starts none of them. */
  inspect(settings: WorkspaceSettings): Promise<{ states: ExtensionState[]; problems: Phrase[] }>;
}

/** A provider as it is shown. A header's value is left out. */
type FoundProvider = Pick<CodexProvider, 'name' | 'baseUrl' | 'apiKeyEnv' | 'isNew'> & {
  headers: string[];
};

export interface FoundAgent {
  agent: OtherAgent;
  /** `changed` ones were imported, and their files have changed since. */
  sessions: Record<'new' | 'changed' | 'imported', number>;
  providers: FoundProvider[];
  /** What is read where it lies, and needs no import. */
  works: { kind: ExtensionKind; names: string[] }[];
  /** The names of what works once the user has trusted the folder, or has signed in. */
  waits: string[];
  lost: Unhonoured[];
}

export interface Survey {
  /** Only those of which something was found. */
  agents: FoundAgent[];
  /** Files that could not be read at all. */
  problems: Phrase[];
}

/** A session that an import has to read. `known` is the session that it went to before. */
export interface Pending {
  agent: OtherAgent;
  key: string;
  /** The newest comes first. */
  files: [SessionFile, ...SessionFile[]];
  stamp: string;
  known?: string;
}

/** An agent's sessions that are new or have changed. One that the user has deleted here is neither. */
export async function pendingOf(
  { env, sessions }: ImportServices,
  ledger: Ledger,
  agent: OtherAgent,
  signal?: AbortSignal,
): Promise<{ pending: Pending[]; imported: number }> {
  const all = await (agent === 'claude' ? claudeSessions : codexSessions)(agentHomesOf(env)[agent]);
  // A session that was copied, or resumed in another folder, has several files. The newest may hold only its title.
  const copies = new Map<string, Pending['files']>();
  for (const file of all.sort((a, b) => a.changedAt - b.changedAt))
    copies.set(file.key, [file, ...(copies.get(file.key) ?? [])]);
  let imported = 0;

  const pending = await pLimit(READ_AT_ONCE).map(copies.values(), async (files): Promise<Pending[]> => {
    signal?.throwIfAborted();
    const key = `${agent}:${files[0].key}`;
    const stamp = files.map((file) => file.stamp).join();
    const { stamp: importedStamp, session: known } = ledger.get(key) ?? {};
    if (known && !(await sessions.has(known))) return [];

    if (stamp === importedStamp) {
      if (known) imported++;
      return [];
    }
    // The import says why a file cannot be read.
    const areSessions = known
      ? [true]
      : await Promise.all(files.map((file) => file.isSession().catch(() => true)));
    return areSessions.includes(true) ? [{ agent, key, files, stamp, known }] : [];
  });
  return { pending: pending.flat(), imported };
}

/** What the other agents have on this computer and in a folder. It changes nothing, and starts nothing. */
export async function survey(
  services: ImportServices,
  folder: string | null,
  wanted: readonly OtherAgent[] = OTHER_AGENTS,
): Promise<Survey> {
  const ledger = await Ledger.read(services.home);
  // A folder that has gone has no set-up, and must not hide the user's own.
  const there = await realFolder(folder ?? '').catch(() => null);
  const { states, problems } = await services.inspect(await settingsAt(services, there));
  const homes = agentHomesOf(services.env);
  const agents: FoundAgent[] = [];

  for (const agent of wanted) {
    const { pending, imported } = await pendingOf(services, ledger, agent);
    const changed = pending.filter(({ known }) => known).length;
    const { providers = [], lost = [] } = agent === 'codex' ? await codexProviders(services, ledger) : {};
    const own = states.filter(
      ({ origin }) =>
        origin && origin.owner !== 'built-in' && agentAt(origin.path, homes, services.home) === agent,
    );

    const found: FoundAgent = {
      agent,
      sessions: { new: pending.length - changed, changed, imported },
      providers: providers.map(({ name, baseUrl, apiKeyEnv, isNew, headers = {} }) => ({
        name,
        baseUrl,
        apiKeyEnv,
        isNew,
        headers: Object.keys(headers),
      })),
      ...setUpOf(own, lost, homes),
    };
    const { works, waits } = found;
    if (pending.length + imported + providers.length + works.length + waits.length + found.lost.length > 0)
      agents.push(found);
  }
  return { agents, problems };
}

function setUpOf(
  states: ExtensionState[],
  ofProviders: Unhonoured[],
  homes: AgentHomes,
): Pick<FoundAgent, 'works' | 'waits' | 'lost'> {
  const namesOf = (statuses: ExtensionState['status'][], kind?: ExtensionKind): string[] => [
    ...new Set(
      states
        .filter((state) => statuses.includes(state.status) && state.kind === (kind ?? state.kind))
        .map(plainName),
    ),
  ];

  // The user's providers are offered one by one, so the general advice to import them is left out.
  const isNews = ({ name, path }: Unhonoured): boolean =>
    name !== 'model_providers' || !path.startsWith(homes.codex + sep);

  // A plugin repeats what is lost of its parts.
  const lost = new Map(
    [...states.flatMap(lostOf).filter(isNews), ...ofProviders].map((each) => [JSON.stringify(each), each]),
  );
  return {
    works: EXTENSION_KINDS.map((kind) => ({
      kind,
      names: namesOf(['ready', 'idle', 'starting', 'partial'], kind),
    })).filter(({ names }) => names.length > 0),
    waits: namesOf(['waiting', 'signIn']),
    lost: [...lost.values()].sort((a, b) => Number(b.isGuard ?? false) - Number(a.isGuard ?? false)),
  };
}

/** Whose file this is. `AGENTS.md` and `.agents` belong to no one agent, and of these two only Codex reads them. */
function agentAt(path: string, homes: AgentHomes, ourHome: string): OtherAgent | undefined {
  const inHome = OTHER_AGENTS.find((agent) => path.startsWith(homes[agent] + sep));
  if (inHome) return inHome;

  const isOurs = path.startsWith(ourHome + sep);
  const inside = (isOurs ? path.slice(ourHome.length) : path).replaceAll(sep, '/');
  // A session's worktree lies in our home, and has the project's files.
  if ((isOurs && !inside.startsWith('/worktrees/')) || /\/\.cairn\/(?!worktrees\/)/.test(inside))
    return undefined;
  return OTHER_AGENTS.find((agent) => FILES_OF[agent].test(inside));
}
