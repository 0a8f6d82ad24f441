import type { ProgramGate } from '../../agent/programs/program-gate';
import { UserError } from '../../errors/user-error';
import type { ToolContext } from '../../tools/tool';
import { findBrowser } from './find-browser';
import { launchBrowser, type BrowserProgram, type RunningBrowser } from './launch';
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

  constructor(
    private readonly programs: Pick<ProgramGate, 'withoutChanged'>,
    private readonly ownBrowser?: BrowserProgram,
  ) {}

  /** Looking at a tab counts as using it. */
  of(sessionId: string): Tab | undefined {
    const held = this.held.get(sessionId);
    held?.idle.refresh();
    return held?.tab;
  }

  async open({ session: { id }, settings, env: given, hosts }: ToolContext): Promise<Tab> {
    const env = await this.programs.withoutChanged(given);
    const program = findBrowser(settings.config.browser.path, env, this.ownBrowser);
    if (!program) throw new UserError('browser.missing', undefined, 'settings');
    const { path } = program;

    const earlier = this.held.get(id);
    if (earlier?.path === path) return this.of(id) ?? earlier.opening;
    await this.release(id);

    const shared = this.browsers.get(path) ?? { running: launchBrowser(program, env), users: new Set() };
    this.browsers.set(path, shared);
    shared.users.add(id);

    // After a crash, the next call to open starts another.
    const onClosed = (): void => void (this.held.get(id) === held && this.release(id));
    const held: Held = {
      path,
      opening: shared.running.then((running) => Tab.open(running, hosts, onClosed)),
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

    const closed = closeIfOpen(held.opening).then(() => (isLast ? closeIfOpen(shared.running) : undefined));
    this.closing.add(closed);
    await closed;
    this.closing.delete(closed);
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.held.keys()].map((id) => this.release(id)), ...this.closing]);
  }
}

/** What never opened, or has crashed, needs no closing. */
function closeIfOpen(opening: Promise<{ close(): Promise<void> }>): Promise<void> {
  return opening.then((each) => each.close()).catch(() => {});
}
