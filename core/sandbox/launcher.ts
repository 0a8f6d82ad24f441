import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { userHomeOf, variable, type Environment } from '../config/home';
import { UserError } from '../errors/user-error';
import { realLocation } from '../files/real-path';
import { PRIVATE_FOLDER } from '../files/private-modes';
import type { Backend, Enclosure, Order } from './backend';
import { cachesOf, prepareCaches, removeUnusedCaches } from './caches';
import { resolveHost } from './destination';
import { Enclosures } from './enclosures';
import { planFiles, type Finders } from './file-plan';
import { GitStores } from './git-stores';
import { linuxBackend } from './linux';
import { macosBackend } from './macos';
import { HostProxy } from './proxy';
import { ifReachable } from './reachable';
import { planSurroundings } from './surroundings';
import { rulesFor } from './rules';
import { Scanner } from './scan';
import type { Confine, Confined, Confinement, SandboxOptions } from './sandbox';
import { MountPlaceholders } from './mount-placeholders';
import { proxyVariables, withoutSandboxVariables } from './variables';

const BACKENDS: Partial<Record<NodeJS.Platform, typeof linuxBackend>> = {
  linux: linuxBackend,
  darwin: macosBackend,
};

/** Fixed for the life of an engine. */
interface Setting {
  env: Environment;
  platform: NodeJS.Platform;
  userHome: string;
  /** Holds the proxy's socket and each session's temporary folder. It is hidden from commands. */
  root: string;
  proxy: HostProxy;
  backend: Backend;
}

/** A unix socket's path takes about 100 bytes, and ours lie up to 35 below the temporary folder. */
const MAX_TEMP_BYTES = 64;

/** Each is a mount of three arguments, and bubblewrap takes 9,000. */
const MAX_GUARDED = 2000;

/** Puts a launch's files, network and proxy pass together, and takes them apart again. */
export class Launcher {
  private readonly enclosures = new Enclosures((sessionId) => this.enclose(sessionId));
  private readonly temps = new Map<string, string>();
  private readonly releases = new Set<Confined['release']>();
  private readonly placeholders = new MountPlaceholders();
  private readonly finders: Finders;
  private pruning?: Promise<void>;
  private isClosed = false;

  private constructor(private readonly setting: Setting) {
    const makeFolder = setting.platform === 'linux' ? () => this.makeFolder() : undefined;
    this.finders = { scanner: new Scanner(), stores: new GitStores(makeFolder) };
  }

  static async start(env: Environment, options: SandboxOptions): Promise<Launcher> {
    const { platform = process.platform, resolve = resolveHost } = options;
    const makeBackend = BACKENDS[platform];
    if (!makeBackend) {
      throw new UserError(
        'sandbox.unsupported',
        { platform: platform === 'win32' ? 'Windows' : platform },
        'settings',
      );
    }

    const userHome = await realLocation(userHomeOf(env));
    const root = await makeRoot(env);
    const proxy = new HostProxy(env, resolve);
    try {
      return new Launcher({
        env,
        platform,
        userHome,
        root,
        proxy,
        backend: await makeBackend(env, proxy, root),
      });
    } catch (error) {
      await removeFolder(root);
      throw error;
    }
  }

  /** A new folder that no command can reach unless it is granted. */
  makeFolder(): Promise<string> {
    return mkdtemp(join(this.setting.root, 'f'));
  }

  async confine(confinement: Confinement, ...[launch, folders]: Parameters<Confine>): Promise<Confined> {
    const { userHome, proxy, root } = this.setting;
    const pass = proxy.admit((host) => confinement.allowsHost(host));
    const undoings: (() => Promise<void>)[] = [];

    const finish = async (): Promise<string[]> => {
      const refused = pass.revoke();
      const outcomes = await Promise.allSettled(undoings.map((undo) => undo()));
      this.releases.delete(release);

      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      return refused;
    };
    let finishing: Promise<string[]> | undefined;
    const release = (): Promise<string[]> => (finishing ??= finish());

    try {
      const { enclosure, leave } = await this.enclosures.enter(confinement.sessionId);
      undoings.push(leave);
      const folder = await this.makeFolder();
      undoings.push(() => removeFolder(folder));

      const { workspace, folders: extra = [], home } = confinement;
      const { finders, placeholders } = this;
      const setAside: string[] = [];
      const plans = [];
      for (const each of [workspace, ...extra]) {
        const plan = await planFiles({ ...confinement, workspace: each }, finders, placeholders);
        undoings.push(async () => void setAside.push(...(await plan.tidy())));
        plans.push(plan);
      }

      const rules = [
        ...(await planSurroundings(confinement, userHome, finders)),
        ...(await rulesFor('write', folders.writable ?? [])),
        ...(await rulesFor('read', folders.readable ?? [])),
        ...(await rulesFor('hide', home === workspace ? [root] : [root, home])),
        ...plans.flatMap((plan) => plan.rules),
      ];
      if (rules.length > MAX_GUARDED)
        throw new UserError('sandbox.tooManyGuarded', { limit: MAX_GUARDED }, 'settings');

      const proxyUrl = `http://${pass.credentials}@127.0.0.1:${enclosure.proxyPort}`;
      const env = { ...withoutSandboxVariables(launch.env), ...proxyVariables(proxyUrl) };
      const wrapped = await enclosure.wrap({
        launch: { ...launch, env },
        rules,
        folder,
        caches: await this.cachesFor(confinement),
        closedPorts: confinement.closedPorts,
        standIns: plans.flatMap((plan) => plan.standIns),
      });

      if (this.isClosed) throw new UserError('sandbox.closed');
      this.releases.add(release);
      return { ...wrapped, release, setAside, heldByGit: rules.findLast(({ holds }) => holds)?.holds };
    } catch (error) {
      await release();
      throw error;
    }
  }

  async forwardedPorts(sessionId: string): Promise<number[]> {
    return (await this.enclosures.of(sessionId))?.forwardedPorts() ?? [];
  }

  async close(): Promise<void> {
    this.isClosed = true;
    try {
      await this.pruning;
      await Promise.all([...this.releases].map((release) => release()));
    } finally {
      await this.setting.proxy.close();
      await removeFolder(this.setting.root);
    }
  }

  private async cachesFor({ home, project, toolchains }: Confinement): Promise<Order['caches']> {
    if (!toolchains) return [];

    const { env, userHome, platform } = this.setting;
    const caches = cachesOf(env, userHome, platform);
    const folder = await prepareCaches(home, project, caches);
    // What cannot be deleted now is tried again at the next start.
    this.pruning ??= removeUnusedCaches(home).catch(() => {});
    return caches.map((cache) => ({ ...cache, own: join(folder, cache.name) }));
  }

  private async enclose(sessionId: string): Promise<Enclosure> {
    const temp = this.temps.get(sessionId) ?? (await this.makeFolder());
    this.temps.set(sessionId, temp);
    // The system may have cleared it out during a long pause.
    await mkdir(temp, { recursive: true, mode: PRIVATE_FOLDER });

    return this.setting.backend.enclose(temp);
  }
}

async function makeRoot(env: Environment): Promise<string> {
  const chosen = await ifReachable(realpath(variable(env, 'TMPDIR') ?? tmpdir()));
  const fits = chosen !== undefined && Buffer.byteLength(chosen) <= MAX_TEMP_BYTES;
  return realpath(await mkdtemp(join(fits ? chosen : '/tmp', 'cairn-box-')));
}

/** A command may have left a folder that we may not empty. The system clears such leftovers out of temp. */
async function removeFolder(path: string): Promise<void> {
  await ifReachable(rm(path, { recursive: true, force: true, maxRetries: 3 }));
}
