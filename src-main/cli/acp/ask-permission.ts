import type { PermissionOption, RequestPermissionRequest, ToolCallContent } from '@agentclientprotocol/sdk';
import type { Answer, ApprovalRequest, ShownCall } from '../../../core/permissions/approval-broker';
import { mapDiffLines } from '../../../core/workspace/file-diff';
import { phrase, sayIn, type Say } from '../../../resources/translations';
import {
  approvalTitle,
  overallSummary,
  reasonsOf,
  shownCalls,
} from '../../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../../resources/translations/visible-text';
import { fenced, literal } from './markdown';
import type { Thread } from './thread';
import { textContent } from './tool-calls';

const DENY: Answer = { decision: 'deny' };

const PLAN_MODES = ['normal', 'edits', 'auto'] as const;

interface Choice extends PermissionOption {
  answer: Answer;
}

/** Anything but the choice of an option that allows is a denial. If it rejects, the broker denies. */
export async function askPermission(
  thread: Thread,
  request: ApprovalRequest,
  done: AbortSignal,
): Promise<Answer> {
  const { editor, outbox, calls } = thread;
  const { id: toolCallId, sessionId, card, subagent } = request;
  const say = sayIn(editor.language);
  const choices = card.view === 'plan' ? planChoices(say) : callChoices(request, say);
  const toolCall = {
    toolCallId,
    ...calls.describe(card, subagent),
    locations: shownCalls<ShownCall>(request).flatMap((call) => calls.describe(call.card).locations ?? []),
    content: contentOf(thread, request),
  };

  // A host that a running call wants to reach is no call in the log, so it is opened and closed here.
  const standsAlone = !calls.isOpen(toolCallId);
  if (standsAlone) outbox.send({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' });
  let answer = DENY;

  try {
    await outbox.sent();
    done.throwIfAborted();

    const options = choices.map(({ optionId, name, kind }) => ({ optionId, name, kind }));
    const params: RequestPermissionRequest = { sessionId, toolCall, options };
    const { outcome } = await editor.connection.client.request('session/request_permission', params, {
      cancellationSignal: done,
      stopWaitingOnCancel: true,
    });
    if (outcome.outcome === 'selected')
      answer = choices.find(({ optionId }) => optionId === outcome.optionId)?.answer ?? DENY;
    return answer;
  } finally {
    const status = answer.decision === 'allow' ? 'completed' : 'failed';
    if (standsAlone) outbox.send({ sessionUpdate: 'tool_call_update', toolCallId, status });
  }
}

/** A title may be cut short, so this has all that is asked for. */
function contentOf(thread: Thread, request: ApprovalRequest): ToolCallContent[] {
  const { card, detail } = request;
  if (card.view === 'plan') return [textContent(detail)];

  const calls = shownCalls<ShownCall>(request);
  const notes = [
    ...calls.flatMap(({ summary }) => summary),
    ...overallSummary(request),
    ...(card.purpose ? [phrase('approval.purpose', { text: card.purpose })] : []),
    ...reasonsOf(request),
  ];
  const paragraphs = [
    literal(thread.inWords(approvalTitle(request))),
    fenced(visibleText(detail)),
    ...notes.map((line) => literal(visibleLine(thread.inWords(line)))),
  ];
  const diffs = calls.flatMap((call) =>
    call.diff ? thread.calls.diffsOf(call.card, mapDiffLines(call.diff, visibleText)) : [],
  );
  return [textContent(paragraphs.join('\n\n')), ...diffs];
}

function callChoices({ rules, hasFolder }: ApprovalRequest, say: Say): Choice[] {
  const always = (scope: 'session' | 'project'): Choice => ({
    optionId: scope,
    name: say('acp.withRules', { answer: say(`approval.${scope}`), rules: visibleLine(rules.join(', ')) }),
    kind: 'allow_always',
    answer: { decision: 'allow', remember: { scope, rules } },
  });

  return [
    { optionId: 'once', name: say('approval.once'), kind: 'allow_once', answer: { decision: 'allow' } },
    ...(rules.length > 0 ? [always('session')] : []),
    ...(rules.length > 0 && hasFolder ? [always('project')] : []),
    { optionId: 'deny', name: say('approval.deny'), kind: 'reject_once', answer: DENY },
  ];
}

function planChoices(say: Say): Choice[] {
  const accept = (mode: (typeof PLAN_MODES)[number]): Choice => ({
    optionId: mode,
    name: say('acp.acceptPlan', { mode: say(`mode.${mode}`) }),
    kind: mode === 'normal' ? 'allow_once' : 'allow_always',
    answer: { decision: 'allow', mode },
  });
  return [
    ...PLAN_MODES.map(accept),
    { optionId: 'deny', name: say('plan.sendBack'), kind: 'reject_once', answer: DENY },
  ];
}
