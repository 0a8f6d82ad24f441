import { spawn, type ChildProcess } from 'node:child_process';
import { lstat, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { unlessMissing } from '../errors/user-error';
import { listeningPorts, PortForwarder } from './port-forwarder';

/** The network is ours alone, so any port will do that no dev server wants. */
export const PROXY_PORT = 61_080;

const ISOLATION = [
  '--unshare-user',
  '--unshare-net',
  '--unshare-pid',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
];

const START_TIMEOUT_MS = 10_000;
const START_POLL_MS = 10;

/** Enough for the message of a program that failed to start. */
const MAX_COMPLAINT_LENGTH = 2000;

/**
 * Bridges the proxy in and the forwarded ports out, then waits on stdin, which the system closes when we
 * die. It runs in a folder of its own, so that no path has to be written in socat's syntax. `-t` is how
 * long an answer may take after the asking side has finished.
 */
const HOLDER = `
./socat -t 60 TCP4-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,backlog=256 UNIX-CONNECT:proxy &
./socat UNIX-LISTEN:entrance,fork,backlog=128 'EXEC:/bin/sh enter,nofork' &
read _
`;
const ENTER = 'read -r address && exec ./socat -t 60 FD:0,shut-down "$address"\n';

/** A network namespace with nothing but loopback, and the process that keeps it in being. */
export class PrivateNetwork {
  /** A process inside, by which others join. */
  pid = 0;
  isOpen = true;
  readonly forwarder: PortForwarder;
  private readonly ended: Promise<void>;
  private complaint = '';

  private constructor(
    private readonly holder: ChildProcess,
    private readonly entrance: string,
  ) {
    this.forwarder = new PortForwarder(() => this.serverPorts(), entrance);

    let info = '';
    holder.stdio[3]?.on('data', (chunk: Buffer) => {
      info += chunk.toString();
      this.pid = Number(/"child-pid": *(\d+)\D/.exec(info)?.[1] ?? 0);
    });
    holder.stderr?.on('data', (chunk: Buffer) => this.note(chunk.toString()));
    holder.on('error', (error) => this.note(error.message));

    this.ended = new Promise((resolve) => {
      holder.once('close', () => {
        this.isOpen = false;
        this.forwarder.stop();
        resolve();
      });
    });
  }

  static async open(
    programs: { bwrap: string; socat: string },
    root: string,
    proxySocket: string,
  ): Promise<PrivateNetwork> {
    const folder = await mkdtemp(join(root, 'n'));
    await symlink(programs.socat, join(folder, 'socat'));
    await symlink(proxySocket, join(folder, 'proxy'));
    await writeFile(join(folder, 'enter'), ENTER);

    // With `--dev`, bubblewrap would nest a second user namespace, from which the network cannot be joined.
    const view = ['--dev-bind', '/', '/', '--chdir', folder];
    const args = [...ISOLATION, ...view, '--info-fd', '3', '--', '/bin/sh', '-c', HOLDER];
    const holder = spawn(programs.bwrap, args, {
      env: {},
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const network = new PrivateNetwork(holder, join(folder, 'entrance'));

    try {
      await network.becomeReady();
    } catch (error) {
      await network.close();
      throw error;
    }
    network.forwarder.start();
    return network;
  }

  async close(): Promise<void> {
    this.holder.kill('SIGKILL');
    this.holder.stdin?.destroy();
    await this.ended;
    await rm(dirname(this.entrance), { recursive: true, force: true });
  }

  private note(text: string): void {
    this.complaint = (this.complaint + text).slice(0, MAX_COMPLAINT_LENGTH);
  }

  private async serverPorts(): Promise<Map<number, string>> {
    const ports = await listeningPorts(this.pid);
    ports.delete(PROXY_PORT);
    return ports;
  }

  private async becomeReady(): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;

    while (this.isOpen && Date.now() < deadline) {
      const hasEntrance = this.pid !== 0 && (await unlessMissing(lstat(this.entrance)));
      if (hasEntrance && (await listeningPorts(this.pid)).has(PROXY_PORT)) return;
      await delay(START_POLL_MS);
    }
    throw new Error(this.complaint.trim() || 'the private network did not come up');
  }
}
