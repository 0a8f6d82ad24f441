import type { ExtensionServices, Services } from '../../agent/services';
import { settingsAt, type SettingsSources, type WorkspaceSettings } from '../../agent/workspace-settings';
import type { Declaration } from '../../config/declarations';
import { jsonDigest } from '../../files/digest';
import { declaredServers, type DeclaredServer } from './declared-servers';
import { Server } from './server';

const TEND_MS = 30_000;

export type PoolServices = ExtensionServices & SettingsSources & Pick<Services, 'questions'>;

/** The servers of each folder, which all its sessions share, kept in step with the files that define them. */
export class ServerPool {
  private readonly folders = new Map<string | null, Map<string, Server>>();
  /** A subagent has its parent's reading of the files, which by then may be old and must not undo a newer. */
  private readonly readings = new WeakMap<WorkspaceSettings['extensions'], DeclaredServer[]>();
  private readonly retiring = new Set<Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  /** With `only`, it holds the servers of that declaration, and none of the files'. */
  constructor(
    private readonly services: PoolServices,
    private readonly only?: Declaration,
  ) {}

  /** The servers of a workspace. It stops those that were removed from the config, or changed, and starts none. */
  read(settings: WorkspaceSettings): DeclaredServer[] {
    const known = this.readings.get(settings.extensions);
    if (known) return known;

    const declared = declaredServers(settings, this.services, this.only && [this.only]);
    this.readings.set(settings.extensions, declared);
    if (!this.isClosed) this.reconcile(settings, declared);
    return declared;
  }

  get(folder: string | null, name: string): Server | undefined {
    return this.folders.get(folder)?.get(name);
  }

  /** Applies the files as they are now in each folder where something runs, whether or not anybody looks there. */
  async reread(): Promise<void> {
    const busy = [...this.folders].filter(([, servers]) =>
      [...servers.values()].some((each) => each.isRunning),
    );

    // Settings that are broken for a moment stop nothing. The next turn reports them.
    const places = await Promise.all(
      busy.map(([folder]) => settingsAt(this.services, folder).catch(() => undefined)),
    );
    for (const settings of places) if (settings) this.read(settings);
  }

  /** Those that may still run there start again when they are next wanted. */
  async stopIn(folder: string): Promise<void> {
    for (const server of this.folders.get(folder)?.values() ?? []) this.retire(server);
    this.folders.delete(folder);
    await Promise.all(this.retiring);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    for (const server of this.all()) this.retire(server);
    await Promise.all(this.retiring);
  }

  private reconcile({ folder, keys }: WorkspaceSettings, declared: DeclaredServer[]): void {
    const before = this.folders.get(folder) ?? new Map<string, Server>();
    const after = new Map<string, Server>();

    for (const usable of declared.filter((each) => each.status === 'usable')) {
      const old = before.get(usable.name);
      const isSame = old && jsonDigest(old.declared) === jsonDigest(usable);
      const server = isSame ? old : new Server(usable, keys, this.services);
      server.keys = keys;
      after.set(usable.name, server);
    }

    this.folders.set(folder, after);
    for (const [name, server] of before) if (after.get(name) !== server) this.retire(server);
    if (after.size > 0) this.timer ??= setInterval(() => void this.tend(), TEND_MS).unref();
  }

  private async tend(): Promise<void> {
    await this.reread();
    await Promise.all(this.all().map((server) => server.tend()));
  }

  private retire(server: Server): void {
    const gone = server.retire().finally(() => this.retiring.delete(gone));
    this.retiring.add(gone);
  }

  private all(): Server[] {
    return [...this.folders.values()].flatMap((servers) => [...servers.values()]);
  }
}
