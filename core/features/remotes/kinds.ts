import type { Connection } from './connection';
import type { Delegation } from './delegate-tool';
import type { Remote } from './remote';
import type { RemoteTask } from './remote-task';
import { probeShannon, startOnShannon } from './shannon';
import { probeDaemon, startOnDaemon } from './daemon';

interface Kind {
  /** It is not tried again: a task that arrived twice would run twice. */
  start(connection: Connection, delegation: Delegation): Promise<RemoteTask>;
  /** A request that needs the key and costs nothing. */
  probe(connection: Connection, timeoutMs: number): Promise<unknown>;
}

export const KINDS: Record<Remote['kind'], Kind> = {
  shannon: { start: startOnShannon, probe: probeShannon },
  cairn: { start: startOnDaemon, probe: probeDaemon },
};
