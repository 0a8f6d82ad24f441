import { phrase } from '../../../resources/translations';
import type { ExtensionState } from '../../agent/extension-state';
import type { ServerEntry } from './definitions';
import type { Launch } from './launch';
import type { RunningServers } from './running-servers';

export function stateOf(
  entry: ServerEntry,
  launch: Launch | undefined,
  servers: RunningServers,
  mayStart: boolean,
): ExtensionState {
  const { name, origin, isOff, definition } = entry;
  const canCheck = launch !== undefined && mayStart;

  return {
    kind: 'lsp',
    name,
    origin,
    runs: launch?.line ?? (definition && [definition.command, ...definition.args].join(' ')),
    provides: definition?.extensionToLanguage.map(({ ending }) => ending),
    actions: isOff ? ['enable'] : ['disable', ...(canCheck ? (['check'] as const) : [])],
    ...conditionOf(entry, launch, servers, mayStart),
  };
}

function conditionOf(
  { origin, isOff, definition, problem }: ServerEntry,
  launch: Launch | undefined,
  servers: RunningServers,
  mayStart: boolean,
): Pick<ExtensionState, 'status' | 'detail'> {
  if (isOff) return { status: 'off' };
  if (problem || !definition) return { status: 'failed', detail: problem };
  if (origin.isWaiting) return { status: 'waiting' };

  if (!launch) {
    const { command, requires } = definition;
    const detail = phrase('lsp.notFound', { command: requires ? `${command} ${requires.major}+` : command });
    // Nobody needs every language that Cairn knows of.
    return { status: origin.owner === 'built-in' ? 'unset' : 'failed', detail };
  }

  const server = servers.running(launch);
  if (server) return { status: server.isReady ? 'ready' : 'starting' };

  const failure = servers.lastFailure(launch);
  if (failure) return { status: 'failed', detail: failure.problem.message };
  return { status: 'idle', detail: mayStart ? undefined : phrase('lsp.asksFirst') };
}
