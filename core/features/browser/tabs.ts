import type { ProgramGate } from '../../agent/programs/program-gate';
import { UserError } from '../../errors/user-error';
import type { ToolContext } from '../../tools/tool';
import { findBrowser } from './find-browser';
import { launchBrowser, type RunningBrowser } from './launch';
import { Tab } from './tab';

/** Long enough for the user to think about an approval. A browser holds hundreds of megabytes. */
const IDLE_MS = 15 * 60_000;

/** One browser process, and the sessions that use it. */
interface Shared {
  running: Promise<RunningBrowser>;
  users: Set<string>;
}

interface Held {
  path: string;
  opening: Promise<Tab>;
  tab?: Tab;
  idle: NodeJS.Timeout;
}

/** Each session's tab. A browser starts with its first tab, and goes with its last. */
export class Tabs {
  private readonly browsers = new Map<string, Shared>();
  private readonly held = new Map<string, Held>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly programs: Pick<ProgramGate, 'withoutChanged'>) {}

  /** Looking at a tab counts as using it. */
  of(sessionId: string): Tab | undefined {
    const held = this.held.get(sessionId);
    held?.idle.refresh();
    return held?.tab;
  }

  async open({ session: { id }, settings, env: given, hosts }: ToolContext): Promise<Tab> {
    const env = await this.programs.withoutChanged(given);
    const path = findBrowser(settings.config.browser.path, env);
    if (!path) throw new UserError('browser.missing', undefined, 'settings');

    const earlier = this.held.get(id);
    if (earlier?.path === path) return this.of(id) ?? earlier.opening;
    await this.release(id);

    const shared = this.browsers.get(path) ?? this.start(path, env);
    shared.users.add(id);
    const held: Held = {
      path,
      opening: shared.running.then((running) => Tab.open(running, hosts)),
      idle: setTimeout(() => void this.release(id), IDLE_MS).unref(),
    };
    this.held.set(id, held);

    try {
      return (held.tab = await held.opening);
    } catch (error) {
      await this.release(id);
      throw error;
    }
  }

  async release(sessionId: string): Promise<void> {
    const held = this.held.get(sessionId);
    const shared = held && this.browsers.get(held.path);
    if (!held || !shared) return;

    this.held.delete(sessionId);
    clearTimeout(held.idle);
    shared.users.delete(sessionId);
    const isLast = shared.users.size === 0;
    if (isLast) this.browsers.delete(held.path);

    // What never opened, or has crashed, needs no closing.
    const closed = (isLast ? shared.running : held.opening).then((each) => each.close()).catch(() => {});
    this.closing.add(closed);
    await closed;
    this.closing.delete(closed);
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.held.keys()].map((id) => this.release(id)), ...this.closing]);
  }

  private start(path: string, env: ToolContext['env']): Shared {
    const users = new Set<string>();
    const running = launchBrowser(path, env).then((launched) => {
      // After a crash, the next call to open starts another.
      launched.browser.on('disconnected', () => {
        for (const id of users) void this.release(id);
      });
      return launched;
    });

    this.browsers.set(path, { running, users });
    return { running, users };
  }
}
