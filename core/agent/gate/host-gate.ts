import { phrase } from '../../../resources/translations';
import { judge } from '../../permissions/policy';
import type { Card } from '../../session/events';
import type { Session } from '../../session/session';
import type { HostAccess } from '../../tools/tool';
import { requestFor } from './approval-request';
import { askUser, recordDecision } from './approve';
import { currentPolicy } from './judge';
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
  /** A host that the user has allowed is not asked about again while the app runs. */
  private readonly allowed = new WeakMap<Session, Set<string>>();

  constructor(private readonly services: GateServices) {}

  /** `signal` says when the call is over, which for a background task is long after its turn. */
  open(turn: Turn, call: ToolCall, signal: AbortSignal, declared?: string): HostAccess {
    const answers = new Map<string, Promise<boolean>>(
      declared === undefined ? [] : [[declared, Promise.resolve(true)]],
    );
    const questions = { left: MAX_QUESTIONS, open: 0 };

    // Any error denies the host.
    return {
      allows: (host) => {
        const answer =
          answers.get(host) ?? this.decide(turn, call, host, questions, signal).catch(() => false);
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

  private allowedIn(session: Session): Set<string> {
    const allowed = this.allowed.get(session) ?? new Set();
    this.allowed.set(session, allowed);
    return allowed;
  }

  private async weigh(turn: Turn, call: ToolCall, host: string): Promise<Judgement> {
    const current = await currentPolicy(turn, this.services);
    const policy = { ...current, network: [...current.network, ...this.allowedIn(turn.session.root)] };
    const touches: Judgement['touches'] = [{ kind: 'host', target: host }];
    const verdict = judge(policy, call.tool.name, touches);
    return { effects: { host }, touches, policy, verdict };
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

    if (!answer.remember) this.allowedIn(session).add(host);
    if (grants) await session.record({ type: 'grants.set', grants: [...session.state.grants, ...grants] });
    return true;
  }
}
