import { setTimeout as delay } from 'node:timers/promises';
import type { Session } from '../../session/session';
import { ownerOf, type Turn } from '../turn';
import type { GateServices } from './tool-call';

/** A model often opens a server's page straight after starting it, so the server gets this long to come up. */
const START_MS = 8000;
const POLL_MS = 200;

const allowed = new WeakMap<Session, Set<string>>();

/** The hosts that the user has allowed in a session. They are not asked about again while the app runs. */
export function allowedHostsOf(session: Session): Set<string> {
  const hosts = allowed.get(session) ?? new Set();
  allowed.set(session, hosts);
  return hosts;
}

/** Whether a port of this machine leads to a server that one of the session's commands has started. */
export async function ownsPort(
  turn: Turn,
  port: number,
  { sandbox, shells }: GateServices,
): Promise<boolean> {
  const { session, signal } = turn;
  const owner = ownerOf(turn).id;
  const sessions = [...new Set([session.id, owner])];
  const deadline = Date.now() + START_MS;

  for (;;) {
    if ((await sandbox.forwardedPorts(owner)).includes(port)) return true;
    const { own, others } = await shells.ports(sessions);
    if (own.includes(port)) return true;

    // The forwarder may have taken the port between the two looks.
    if (others.includes(port)) return (await sandbox.forwardedPorts(owner)).includes(port);
    const mayStart = sessions.some((id) => shells.tasks(id).some(({ status }) => status === 'running'));
    if (!mayStart || Date.now() > deadline) return false;
    await delay(POLL_MS, undefined, { signal });
  }
}
