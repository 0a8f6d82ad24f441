import { phrase } from '../../../resources/translations';
import { problemOf } from '../../errors/user-error';
import type { ExtensionServices } from '../../agent/services';
import type { Readiness } from '../../agent/tool-state';
import { Connection } from './connection';
import { allowedEntries } from './gateway-tools';
import { KINDS } from './kinds';
import type { Remote } from './remote';

const PROBE_TIMEOUT_MS = 5000;

/** Whether a remote's key is there and, with `probes`, whether the remote answers to it and has the listed tools. */
export async function readinessOf(
  remote: Remote,
  probes: boolean,
  services: ExtensionServices,
): Promise<Readiness> {
  try {
    const connection = new Connection(remote, services);
    if (!probes) return { status: 'idle' };

    await KINDS[remote.kind].probe(connection, PROBE_TIMEOUT_MS);
    if (remote.kind !== 'shannon' || remote.tools.length === 0) return { status: 'ready' };

    const offered = await allowedEntries(connection, { timeoutMs: PROBE_TIMEOUT_MS });
    const tools = remote.tools.filter((tool) => !offered.some(({ name }) => name === tool)).join(', ');
    return { status: 'ready', detail: tools ? phrase('remote.missingTools', { tools }) : undefined };
  } catch (error) {
    return { status: 'failed', detail: problemOf(error).message };
  }
}
