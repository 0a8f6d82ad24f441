import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { variable, type Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';
import { realLocation } from '../../files/real-path';
import type { Backend, Enclosure } from './backend';
import { prepareCaches } from './caches';
import { resolveHost } from './destination';
import { planFiles } from './file-plan';
import { linuxBackend } from './linux';
import { macosBackend } from './macos';
import { HostProxy, proxyVariables } from './proxy';
import { ifReachable } from './reachable';
import { rulesFor, type Rule } from './rules';
import type { Confine, Confined, Confinement, SandboxOptions } from './sandbox';
import { StandIns } from './vacancies';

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

interface Session {
  temp: string;
  enclosure: Enclosure;
  running: number;
}

/** Puts a launch's files, network and proxy pass together, and takes them apart again. */
export class Launcher {
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly releases = new Set<Confined['release']>();
  private readonly standIns = new StandIns();
  private caches?: Promise<string[]>;

  private constructor(private readonly setting: Setting) {}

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

    const userHome = await realLocation(variable(env, 'HOME') ?? homedir());
    const root = await realpath(await mkdtemp(join(variable(env, 'TMPDIR') ?? tmpdir(), 'cairn-box-')));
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
    const { userHome, proxy } = this.setting;
    const session = await this.sessionFor(confinement.sessionId);
    const fixedRules = await this.fixedRules(confinement, folders);
    const folder = await this.makeFolder();
    const plan = await planFiles(confinement, userHome, this.standIns);
    const pass = proxy.admit((host) => confinement.allowsHost(host));
    session.enclosure.setBusy(++session.running > 0);

    const finish = async (): Promise<string[]> => {
      const refused = pass.revoke();
      session.enclosure.setBusy(--session.running > 0);
      try {
        await Promise.all([plan.tidy(), removeFolder(folder)]);
      } finally {
        this.releases.delete(release);
      }
      return refused;
    };
    let finishing: Promise<string[]> | undefined;
    const release = (): Promise<string[]> => (finishing ??= finish());
    this.releases.add(release);

    try {
      const env = { ...launch.env, ...proxyVariables(pass, session.enclosure.proxyPort) };
      const rules = [...fixedRules, ...plan.rules];
      const order = { launch: { ...launch, env }, rules, userHome, folder, excludes: plan.excludes };
      return { ...(await session.enclosure.wrap(order)), release };
    } catch (error) {
      await release();
      throw error;
    }
  }

  async endSession(sessionId: string): Promise<void> {
    const opening = this.sessions.get(sessionId);
    this.sessions.delete(sessionId);

    // A failure to open has gone to the launch that wanted it.
    const session = await opening?.catch(() => undefined);
    await session?.enclosure.close();
  }

  async close(): Promise<void> {
    try {
      await Promise.all([...this.releases].map((release) => release()));
    } finally {
      await Promise.all([...this.sessions.keys()].map((sessionId) => this.endSession(sessionId)));
      await this.setting.proxy.close();
      await removeFolder(this.setting.root);
    }
  }

  private async fixedRules(
    { home, workspace }: Confinement,
    folders: Parameters<Confine>[1],
  ): Promise<Rule[]> {
    const { env, userHome, platform, root } = this.setting;
    const { writable = [], readable = [] } = folders;
    this.caches ??= prepareCaches(env, userHome, platform);
    const caches = await this.caches;

    const rules = await Promise.all([
      rulesFor('write', [...caches, ...writable]),
      rulesFor('read', readable),
      rulesFor('hide', home === workspace ? [root] : [root, home]),
    ]);
    return rules.flat();
  }

  /** Chained on the last answer, so that launches at the same moment agree on one replacement. */
  private sessionFor(sessionId: string): Promise<Session> {
    const current = this.sessions.get(sessionId) ?? Promise.resolve(undefined);
    const next = current.then(
      (session) => (session?.enclosure.isOpen ? session : this.openSession(session?.temp)),
      () => this.openSession(),
    );
    this.sessions.set(sessionId, next);
    return next;
  }

  private async openSession(keptTemp?: string): Promise<Session> {
    const folder = await this.makeFolder();
    const temp = keptTemp ?? join(folder, 'tmp');
    await mkdir(temp, { recursive: true });
    return { temp, enclosure: await this.setting.backend.enclose(folder, temp), running: 0 };
  }
}

/** A command may have left a folder that we may not empty. The system clears such leftovers out of temp. */
async function removeFolder(path: string): Promise<void> {
  await ifReachable(rm(path, { recursive: true, force: true, maxRetries: 3 }));
}
