import { rm } from 'node:fs/promises';
import { z } from 'zod';
import lookPrompt from '../../../resources/prompts/discovery-look.md?raw';
import workPrompt from '../../../resources/prompts/discovery-work.md?raw';
import { phrase } from '../../../resources/translations';
import type { TurnOptions } from '../../agent/turn';
import { addWorktree, gitIn } from '../worktrees';
import { problemOf } from '../../errors/user-error';
import type { TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';
import { compileSchema } from '../../tools/output-schema';
import { clip } from '../../workspace/bounded-text';
import { denialsIn, runUnattended } from '../automation';
import { stateOfProject } from './activity';
import { costOf, runsOfDay } from './budget';
import { keepChange, snapshot } from './change';
import type { Discovery, DiscoveryServices } from './discovery';
import { projectIn, reportIn, type Project, type RecordStore, type Report } from './records';

const MAX_TITLE = 120;
const MAX_TEXT = 4000;
const MAX_DENIALS = 20;

const text = z.string().min(1);
const proposalSchema = z.object({
  plan: z.object({ title: text, why: text, steps: z.array(text) }).nullable(),
});
const resultSchema = z.object({ what: text, checks: text });

const STOPPED: TurnEnd = { outcome: 'stopped' };

export function worktreeName(id: string): string {
  return `discovery-${id}`;
}

/** From a new worktree to what the report should say: a turn that only reads, and then one that works. */
export class Run {
  private session: Session | undefined;
  private found: Partial<Report> = { status: 'nothing' };

  constructor(
    private readonly services: DiscoveryServices,
    private readonly feature: Discovery,
    private readonly store: RecordStore,
    private readonly project: Project,
    private readonly id: string,
  ) {}

  async toEnd(): Promise<Partial<Report>> {
    const { services } = this;
    const { outcome, problem } = await this.play().catch((error: unknown): TurnEnd => ({
      outcome: 'failed',
      problem: problemOf(error),
    }));
    this.feature.current = undefined;

    const { session } = this;
    if (session) await services.shells.end(session.id);
    const account = session && (await accountOf(services, session));
    if (outcome === 'answered') return { ...account, ...this.found };

    await rm(this.store.filesOf(this.id), { recursive: true, force: true });
    const isPlain = outcome === 'stopped' || outcome === 'interrupted';
    return {
      ...account,
      status: outcome === 'failed' ? 'failed' : 'stopped',
      problem: isPlain ? undefined : problem?.message,
    };
  }

  /** Between turns there is nothing to stop, and `limit` then ends the next before it asks anything. */
  async heedStop(): Promise<void> {
    const { isStopping } = reportIn(await this.store.read(), this.id);
    if (isStopping && this.session) await this.services.turns.stop(this.session);
  }

  private async play(): Promise<TurnEnd> {
    const { services, store, id } = this;
    const { folder } = this.project;
    const { fingerprint } = await stateOfProject(services, folder);

    const workspace = await addWorktree(services, folder, worktreeName(id), { isApart: true });
    const session = (this.session = await services.sessions.create({ workspace, mode: 'plan' }));
    this.feature.current = { sessionId: session.id, limit: () => this.limit(session) };
    await store.amend(id, { session: session.id });

    // Both turns share one time limit.
    const end = await runUnattended(
      services.turns,
      session,
      async (options) => ({ ended: this.lookAndWork(session, workspace, options) }),
      'discovery.outOfTime',
    );

    if (end.outcome === 'answered')
      await store.update(({ projects }) => {
        const project = projects.find((each) => each.folder === folder);
        if (project) project.asleepAt = this.found.status === 'nothing' ? fingerprint : undefined;
      });
    return end;
  }

  private async lookAndWork(session: Session, workspace: string, options: TurnOptions): Promise<TurnEnd> {
    const { services, store, id } = this;
    const turn = async (message: string, schema: z.ZodType): Promise<TurnEnd> => {
      const outputSchema = await compileSchema(z.toJSONSchema(schema, { io: 'input' }), 'discovery');
      return (await services.turns.start(session, message, [], { ...options, outputSchema })).ended;
    };

    const looked = await turn(await this.briefing(), proposalSchema);
    if (looked.outcome !== 'answered') return looked;
    const { plan } = proposalSchema.parse(JSON.parse(looked.output ?? ''));
    if (!plan) return looked;

    // Taken now, so that what the worktree's set-up command made is no part of the change.
    const git = await gitIn(services, workspace);
    const base = await snapshot(git);
    const title = clip(plan.title.trim().replace(/\s+/g, ' '), MAX_TITLE);
    await store.amend(id, { status: 'working', title, why: clip(plan.why, MAX_TEXT) });
    await session.record({ type: 'session.changed', mode: this.project.mode, title });

    const worked = await turn(workPrompt.trim(), resultSchema);
    if (worked.outcome !== 'answered') return worked;
    const { what, checks } = resultSchema.parse(JSON.parse(worked.output ?? ''));

    await services.shells.end(session.id);
    const change = await keepChange(git, base, store.filesOf(id));
    const status = change.files.length > 0 ? 'ready' : 'nothing';
    this.found = { ...change, status, what: clip(what, MAX_TEXT), checks: clip(checks, MAX_TEXT) };
    return worked;
  }

  private async briefing(): Promise<string> {
    const { folder, focus } = this.project;
    const earlier = (await this.store.read()).reports
      .filter((report) => report.folder === folder && report.title)
      .map(({ title, status }) => `- ${title} (${status === 'ready' ? 'awaits review' : status})`);

    return [
      lookPrompt.trim(),
      focus && `The user wants you to focus on this:\n\n${focus}`,
      earlier.length > 0 &&
        `Earlier runs took up these. Propose none of them again:\n\n${earlier.join('\n')}`,
    ]
      .filter(Boolean)
      .join('\n\n');
  }

  /** Read before each step, so that a limit which the user lowers meanwhile holds too. */
  private async limit({ state }: Session): Promise<TurnEnd | undefined> {
    const records = await this.store.read();
    if (reportIn(records, this.id).isStopping) return STOPPED;

    const { folder, costPerDay } = projectIn(records, this.project.folder);
    const spent = costOf(runsOfDay(records, folder, this.services.clock.now())) + state.spend.cost;
    if (spent < costPerDay) return undefined;

    const message = phrase('discovery.costReached', { limit: costPerDay });
    return { outcome: 'limit', problem: { message, remedy: 'retry' } };
  }
}

/** What a run cost and what it was refused. */
export async function accountOf(services: DiscoveryServices, session: Session): Promise<Partial<Report>> {
  const denied = await denialsIn(services.sessions, session);
  const { cost, unpriced } = session.state.spend;
  return { cost, isUnpriced: unpriced > 0 || undefined, denied: denied.slice(0, MAX_DENIALS) };
}
