import { networkInterfaces } from 'node:os';
import { REMOTE_KEYS, type SharingChoice } from '../../../core/config/remote-control';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError, type Problem } from '../../../core/errors/user-error';
import type { SharingState } from '../../../core/view-models/remote';
import { phrase } from '../../../resources/translations';
import { DEFAULT_PORT } from '../../server/default-port';
import type { RunningServer } from '../../server/server';
import type { DesktopStore } from '../desktop-store';

const OFF: SharingChoice = { isOn: false, isOnNetwork: false, port: DEFAULT_PORT, names: [] };

/** The server of `cairn serve`, on the desktop app's own engine. */
export class Sharing {
  private running: { server: RunningServer; token: string } | undefined;
  private problem: Problem | null = null;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Engine,
    private readonly store: Pick<DesktopStore, 'get' | 'set'>,
    private readonly uiFolder: string,
    private readonly onChange: () => void,
  ) {}

  get isListening(): boolean {
    return this.running !== undefined;
  }

  get state(): SharingState {
    const { choice, running, problem } = this;
    const { port, names, isOnNetwork } = choice;
    const origins = [
      ...names.map((name) => `https://${name}`),
      ...[...(isOnNetwork ? ownAddresses() : []), '127.0.0.1'].map((address) => `http://${address}:${port}`),
    ];
    const links = running ? origins.map((origin) => `${origin}/?token=${running.token}`) : [];
    return { ...choice, links, problem };
  }

  /** Starts the server if it was left on. */
  resume(): Promise<void> {
    return this.restartAfter(() => {});
  }

  change(changes: Partial<SharingChoice>): Promise<void> {
    return this.restartAfter(() => {
      const choice = { ...this.choice, ...changes };
      this.store.set('sharing', { ...choice, names: [...new Set(choice.names.map(proxyName))] });
    });
  }

  renewLink(): Promise<void> {
    return this.restartAfter(() => this.newToken());
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.server.close();
  }

  private get choice(): SharingChoice {
    return this.store.get('sharing') ?? OFF;
  }

  /** Changes take turns, so that two servers never race for the port. One that is refused restarts nothing. */
  private restartAfter(change: () => unknown): Promise<void> {
    const done = this.latest.then(async () => {
      await change();
      await this.close();
      this.problem = this.choice.isOn ? await this.listen().then(() => null, this.explain) : null;
      this.onChange();
    });
    this.latest = done.catch(() => {});
    return done;
  }

  private async listen(): Promise<void> {
    const { port, names, isOnNetwork } = this.choice;
    const token = (await this.engine.secrets.get(REMOTE_KEYS.sharing)) ?? (await this.newToken());
    const { startServer } = await import('../../server/server');

    const server = await startServer(this.engine, {
      port,
      token,
      host: isOnNetwork ? '0.0.0.0' : '127.0.0.1',
      allowedHosts: names.map((name) => new URL(`https://${name}`).hostname),
      uiFolder: this.uiFolder,
    });
    this.running = { server, token };
  }

  private async newToken(): Promise<string> {
    const token = (await import('../../server/server')).newToken();
    await this.engine.secrets.set(REMOTE_KEYS.sharing, token);
    return token;
  }

  /** The server's own remedies name flags of the command line. */
  private readonly explain = (error: unknown): Problem => {
    const problem = problemOf(error);
    const { key, values } = problem.message;

    if (key === 'cli.serve.portTaken') return { ...problem, message: phrase('remote.portTaken', values) };
    if (key === 'cli.serve.portRefused') return { ...problem, message: phrase('remote.portRefused', values) };
    return problem;
  };
}

/** People paste a proxy's whole address as often as they type its name. */
function proxyName(given: string): string {
  const address = `https://${given.trim().replace(/^https?:\/\//i, '')}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;

  if (!url || url.href !== `https://${url.host}/` || !/^[\w.:[\]-]+$/.test(url.host))
    throw new UserError('remote.badName', { name: given });
  return url.host;
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
}
