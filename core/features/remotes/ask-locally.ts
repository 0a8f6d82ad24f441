import { randomUUID } from 'node:crypto';
import { phrase } from '../../../resources/translations';
import { askUser } from '../../agent/gate/approve';
import { currentPolicy } from '../../agent/gate/judge';
import type { GateServices } from '../../agent/gate/tool-call';
import type { RanCall } from '../../agent/call-hooks';
import type { Turn } from '../../agent/turn';
import type { QuestionAnswer, QuestionBroker } from '../../agent/question-broker';
import { hideKeys } from '../../model/providers';
import type { ApprovalRequest, Resolution } from '../../permissions/approval-broker';
import type { Touch } from '../../permissions/effects';
import { verdictOf } from '../../permissions/verdict';
import type { Remote } from './remote';
import type { RemoteQuestion, RemoteRequest } from './remote-task';

interface Asker {
  turn: Turn;
  call: RanCall;
  remote: Remote;
}

/**
 * Puts a remote's request to the user, and audits the answer. It is a question, which no mode and no
 * rule answers: those are about this machine.
 */
export async function approveLocally(
  { turn, call, remote }: Asker,
  { detail, reason, shown }: RemoteRequest,
  signal: AbortSignal,
  services: GateServices,
): Promise<Resolution> {
  const { session, keys } = turn;
  const { name, url } = remote;
  const tool = call.tool.name;

  const request: ApprovalRequest = {
    id: `${session.id}/${call.ids.call}/${randomUUID()}`,
    sessionId: session.id,
    sessionTitle: session.state.title,
    card: { tool, label: phrase('remote.request'), subject: shown?.subject ?? name, view: 'text' },
    detail,
    reason,
    diff: shown?.diff ?? null,
    summary: [phrase('remote.askedBy', { name, url }), ...(shown?.summary ?? [])],
    edits: shown?.edits,
    parts: [],
    rules: [],
    hasFolder: session.state.workspace !== null,
  };
  const masked = JSON.parse(JSON.stringify(request), (_, value: unknown) =>
    typeof value === 'string' ? hideKeys(value, keys) : value,
  ) as ApprovalRequest;

  const touch: Touch = { kind: 'question', target: masked.detail, reason: masked.reason };
  const judged = {
    effects: { action: { target: `${name}: ${masked.detail}`, reason: masked.reason } },
    touches: [touch],
    policy: await currentPolicy(turn, services),
    verdict: verdictOf([{ touch, decision: 'ask', reason: masked.reason }]),
  };
  return (await askUser(turn, call, judged, masked, signal, services)).answer;
}

export async function askLocally(
  { turn: { session, keys, isUnattended }, call, remote }: Asker,
  { question }: RemoteQuestion,
  signal: AbortSignal,
  questions: QuestionBroker,
): Promise<QuestionAnswer | undefined> {
  const asked = {
    id: `${session.id}/${call.ids.call}/${randomUUID()}`,
    sessionId: session.id,
    sessionTitle: session.state.title,
    text: `[${remote.name}] ${hideKeys(question.text, keys)}`,
    options: question.options.map((option) => hideKeys(option, keys)),
    allowsSeveral: question.allowsSeveral,
    form: question.form && { ...question.form, asker: `${question.form.asker} (${remote.name})` },
  };
  const answer = await questions.ask(asked, signal, isUnattended);
  if (!answer) return undefined;

  const values = Object.entries(answer.values ?? {}).map(
    ([name, value]) => [name, typeof value === 'string' ? hideKeys(value, keys) : value] as const,
  );
  return {
    ...answer,
    text: answer.text && hideKeys(answer.text, keys),
    values: answer.values && Object.fromEntries(values),
  };
}
