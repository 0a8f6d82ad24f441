import { EventEmitter } from 'node:events';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import type { TurnEnd } from '../../session/events';
import { submitPlan } from '../../tools/submit-plan';
import type { Tool } from '../../tools/tool';
import type { Services } from '../../agent/services';
import type { WorktreeServices } from '../worktrees';
import type { DiscoveryDesk } from './desk';
import type { Report } from './records';
import type { discoverySurface } from './views';

/** Limits a discovery run's turns. The rest is loaded lazily, to keep start-up fast. */
export class Discovery extends EventEmitter<{ changed: []; reported: [report: Report] }> implements Feature {
  readonly stage = 'limits';
  /** The run that this process is carrying out. */
  current: { sessionId: string; limit(): Promise<TurnEnd | undefined> } | undefined;
  private desk: Promise<DiscoveryDesk> | undefined;

  constructor(
    private readonly services: DiscoveryServices,
    readonly userIdleMs: UserIdleMs | undefined,
  ) {
    super();
    this.setMaxListeners(0);
  }

  open(): Promise<DiscoveryDesk> {
    return (this.desk ??= import('./desk').then((loaded) => loaded.DiscoveryDesk.open(this.services, this)));
  }

  surface(): Promise<ReturnType<typeof discoverySurface>> {
    return import('./views').then((loaded) => loaded.discoverySurface(this));
  }

  owns(sessionId: string): boolean {
    return this.current?.sessionId === sessionId;
  }

  /** The plan is the answer of the run's first turn, and the mode that follows is already chosen. */
  offers({ session }: Turn, tool: Tool): boolean {
    return tool !== submitPlan || !this.owns(session.root.id);
  }

  beforeStep({ session }: Turn): Promise<TurnEnd | undefined> | undefined {
    return this.owns(session.root.id) ? this.current?.limit() : undefined;
  }

  wake(): void {
    void this.open().then(({ scheduler }) => scheduler.start());
  }

  async hasPlans(): Promise<boolean> {
    return (await this.open()).hasPlans();
  }

  async close(): Promise<void> {
    await (await this.desk)?.close();
  }
}

export type DiscoveryServices = WorktreeServices &
  Pick<Services, 'clock' | 'settings' | 'planEvents' | 'openModel'>;

/** How long the user has not touched the computer, in a host that can tell. */
export type UserIdleMs = () => number;
