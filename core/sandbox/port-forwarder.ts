import { readFile } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { listeningIn } from '../workspace/listeners';
import { splice } from './dial';
import { ifReachable } from './reachable';

/** Soon enough for someone who clicks the address that a dev server prints. */
const POLL_MS = 250;

/** These bound what a command can make the engine hold open. */
const MAX_PORTS = 32;
const MAX_CONNECTIONS = 128;

/** The kernel's spelling of the addresses that loopback reaches, and socat's. IPv4 is last, and so wins. */
const LOOPBACKS = new Map([
  ['00000000000000000000000001000000', 'TCP6:[::1]'],
  ['00000000000000000000000000000000', 'TCP6:[::1]'],
  ['0000000000000000FFFF00000100007F', 'TCP4:127.0.0.1'],
  ['00000000', 'TCP4:127.0.0.1'],
  ['0100007F', 'TCP4:127.0.0.1'],
]);

/** The ports that are listened on in a process's network, each with the address that socat reaches it by. */
export async function listeningPorts(pid: number): Promise<Map<number, string>> {
  const ports = new Map<number, string>();

  for (const table of ['tcp6', 'tcp']) {
    const text = (await ifReachable(readFile(`/proc/${pid}/net/${table}`, 'utf8'))) ?? '';
    for (const { address, port } of listeningIn(text)) {
      const loopback = LOOPBACKS.get(address);
      if (loopback) ports.set(port, `${loopback}:${port}`);
    }
  }
  return ports;
}

/** Offers the ports of a private network on the same ports of this machine's loopback. */
export class PortForwarder {
  private readonly servers = new Map<number, Server>();
  private readonly sockets = new Set<Socket>();
  private timer?: NodeJS.Timeout;

  /** `entrance` is a unix socket that connects to the address on the first line that it is sent. */
  constructor(
    private readonly findPorts: () => Promise<Map<number, string>>,
    private readonly entrance: string,
  ) {}

  start(): void {
    this.timer ??= setInterval(() => {
      // The network can vanish in the middle of a reading, and a passing failure gets another try.
      this.poll().catch(() => {});
    }, POLL_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.match(new Map());
    for (const socket of this.sockets) socket.destroy();
  }

  /** The ports that it holds now. One that another program had first is not among them. */
  async ports(): Promise<number[]> {
    await this.poll().catch(() => {});
    await setImmediate();
    return [...this.servers].filter(([, server]) => server.listening).map(([port]) => port);
  }

  private async poll(): Promise<void> {
    const ports = await this.findPorts();
    if (this.timer) this.match(ports);
  }

  private match(ports: Map<number, string>): void {
    for (const [port, server] of this.servers) {
      if (ports.has(port)) continue;
      server.close();
      this.servers.delete(port);
    }
    for (const [port, address] of ports) {
      if (!this.servers.has(port) && this.servers.size < MAX_PORTS) this.open(port, address);
    }
  }

  private open(port: number, address: string): void {
    const server = createServer({ allowHalfOpen: true }, (socket) => this.carry(socket, address));
    this.servers.set(port, server);

    // Something else has the port. The next poll tries again.
    server.on('error', () => {
      server.close();
      if (this.servers.get(port) === server) this.servers.delete(port);
    });
    server.listen(port, '127.0.0.1').unref();
  }

  private carry(socket: Socket, address: string): void {
    if (this.sockets.size >= MAX_CONNECTIONS) {
      socket.destroy();
      return;
    }
    this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));

    const inner = connect({ path: this.entrance, allowHalfOpen: true });
    inner.write(`${address}\n`);
    splice(socket, inner);
  }
}
