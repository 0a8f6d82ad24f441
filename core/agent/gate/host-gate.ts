import { phrase } from '../../../resources/translations';
import { judge } from '../../permissions/policy';
import { touchesOf } from '../../permissions/touches';
import type { Card } from '../../session/events';
import type { HostAccess } from '../../tools/tool';
import { requestFor } from './approval-request';
import { askUser, recordDecision } from './approve';
import { currentPolicy } from './judge';
import { allowedHostsOf } from './session-hosts';
import type { GateServices, Judgement, ToolCall } from './tool-call';
import type { Turn } from '../turn';

/** A command that contacts more new hosts than this is denied the rest, so that it cannot flood the user with questions. */
const MAX_QUESTIONS = 10;

/** For a call that has not passed the gate yet. */
export const NO_HOSTS: HostAccess = {
  allows: async () => false,
  decisionOn: async () => 'deny',
  isAsking: () => false,
};

/** The gate for the hosts that a call turns out to contact while it runs. */
export class HostGate {
  constructor(private readonly services: GateServices) {}

  /** `signal` says when the call is over, which for a background task is long after its turn. */
  open(turn: Turn, call: ToolCall, signal: AbortSignal, declared?: string): HostAccess {
    const answers = new Map<string, Promise<boolean>>();
    const questions = { left: MAX_QUESTIONS, open: 0 };

    // Any error denies the host.
    return {
      allows: (host) => {
        const decide = (): Promise<boolean> =>
          host === declared ? this.keep(turn, call, host) : this.decide(turn, call, host, questions, signal);
        const answer = answers.get(host) ?? decide().catch(() => false);
        answers.set(host, answer);
        return answer;
      },
      decisionOn: (host) =>
        this.weigh(turn, call, host).then(
          ({ verdict }) => verdict.decision,
          () => 'deny',
        ),
      isAsking: () => questions.open > 0,
    };
  }

  private async weigh(turn: Turn, call: ToolCall, host: string): Promise<Judgement> {
    const policy = await currentPolicy(turn, this.services);
    const touches = await touchesOf({ host }, policy);
    const verdict = judge(policy, call.tool.name, touches);
    return { effects: { host }, touches, policy, verdict };
  }

  /** Takes a host that has passed the gate. If only the user's answer let it, it needs no second question. */
  private async keep(turn: Turn, call: ToolCall, host: string): Promise<boolean> {
    if (!call.ruling && (await this.weigh(turn, call, host)).verdict.decision === 'ask')
      allowedHostsOf(turn.session.root).add(host);
    return true;
  }

  private async decide(
    turn: Turn,
    call: ToolCall,
    host: string,
    questions: { left: number; open: number },
    signal: AbortSignal,
  ): Promise<boolean> {
    const session = turn.session.root;
    const judged = await this.weigh(turn, call, host);
    const { verdict } = judged;
    const named = { tool: call.tool, ids: call.context.ids };

    if (verdict.decision !== 'ask' || questions.left-- <= 0) {
      const decision = verdict.decision === 'allow' ? 'allow' : 'deny';
      await recordDecision(turn, named, judged, { decision, by: 'policy' }, this.services);
      return decision === 'allow';
    }

    const card: Card = { tool: call.tool.name, label: phrase('approval.host'), subject: host, view: 'text' };
    const request = await requestFor(turn, { ...call, card }, verdict);
    const summary = [phrase('approval.hostWanted', { subject: call.card.subject || call.tool.name })];
    const asked = { ...request, id: `${request.id}/${host}`, summary };

    questions.open++;
    const { answer, grants } = await askUser(turn, named, judged, asked, signal, this.services).finally(
      () => questions.open--,
    );
    if (answer.decision !== 'allow') return false;

    if (!answer.remember) await this.keep(turn, call, host);
    if (grants) await session.record({ type: 'grants.set', grants: [...session.state.grants, ...grants] });
    return true;
  }
}
