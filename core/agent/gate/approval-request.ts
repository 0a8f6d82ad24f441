import { phrase, type Phrase } from '../../../resources/translations';
import { shortPath } from '../../files/real-path';
import { hideKeys } from '../../model/providers';
import type { ApprovalRequest } from '../../permissions/approval-broker';
import { writesOf } from '../../permissions/cover';
import { changesNothing, type Touch } from '../../permissions/effects';
import { partsOf, verdictOf, type Finding, type Verdict } from '../../permissions/verdict';
import type { Preview } from '../../tools/tool';
import { mapDiffLines } from '../../workspace/file-diff';
import { uncommittedFiles } from '../../workspace/git';
import { insideFolders } from '../programs/exposure';
import { withoutChangeable } from '../programs/program';
import type { Turn } from '../turn';
import type { JudgedCall, Judgement, ToolCall } from './tool-call';

/** Enough to recognise the work. The count says the rest. */
const MAX_FILES_NAMED = 10;

const GIT_HELPERS = phrase('reason.gitHelpers').key;

const SECRET = phrase('reason.secret').key;

/** What the user is shown of one call, or of a step's edits together. */
export async function requestAbout(
  turn: Turn,
  calls: [JudgedCall, ...JudgedCall[]],
): Promise<ApprovalRequest> {
  const [first = calls[0], ...others] = calls.flatMap(byFile);
  const requestOf = async (judged: JudgedCall): Promise<ApprovalRequest> => {
    const { effects, leavesSandbox, verdict, preview } = judged.judgement;
    const call = { ...judged.call, card: cardOf(judged), line: effects?.command?.line, leavesSandbox };
    return { ...(await requestFor(turn, call, verdict, preview)), undo: undoOf(judged.judgement) };
  };

  const request = await requestOf(first);
  if (others.length === 0) return request;

  const each = [request, ...(await Promise.all(others.map(requestOf)))];
  const files = new Set(each.map(({ card }) => card.subject));
  const { reason, rules } = verdictOf(
    [first, ...others].flatMap(({ judgement }) => judgement.verdict.findings),
  );

  return {
    ...request,
    card: { ...request.card, label: labelOf(each, files.size), view: 'diff', subject: [...files].join(', ') },
    detail: [...new Set(each.flatMap(({ detail }) => detail.split('\n')))].join('\n'),
    reason,
    rules,
    diff: null,
    summary: [],
    undo: each.every(({ undo }) => undo?.key === request.undo?.key) ? request.undo : undefined,
    edits: each.map((edit) => {
      const { card, detail, diff, summary } = edit;
      return { card, detail, diff, summary, reason: edit.reason };
    }),
  };
}

/** What goes to the trash matters most, so the question says it. */
function labelOf(edits: ApprovalRequest[], count: number): Phrase {
  const countOf = ({ key }: Phrase): number => edits.filter(({ card }) => card.label.key === key).length;
  const [created, trashed] = [countOf(phrase('tool.create')), countOf(phrase('tool.trash_files'))];

  if (trashed === count) return phrase('tool.trash_files');
  if (trashed > 0) return phrase('edits.trash', { count: count - trashed, trashed });
  if (created === count) return phrase('edits.create', { count });
  return phrase(created === 0 ? 'edits.change' : 'edits.mixed', { count });
}

/** A call on several files is shown as one call for each. What concerns none of them alone goes with all. */
function byFile({ call, judgement }: JudgedCall): JudgedCall[] {
  const { preview: { parts } = {}, touches, verdict } = judgement;
  if (!parts) return [{ call, judgement }];

  const named = new Set(parts.flatMap(({ paths }) => paths));
  return parts.map(({ card, paths, ...preview }) => {
    const isOwn = ({ target }: Touch): boolean => paths.includes(target) || !named.has(target);
    const own = verdictOf(verdict.findings.filter(({ touch }) => isOwn(touch)));
    return {
      call: { ...call, card: { ...call.card, ...card } },
      judgement: { ...judgement, preview, touches: touches.filter(isOwn), verdict: own },
    };
  });
}

/** An edit is shown by the whole path that it really changes, which a link can make differ from the one it names. */
function cardOf({
  call: { tool, card },
  judgement: { touches, policy, preview },
}: JudgedCall): ToolCall['card'] {
  const writes = tool.isEdit && card.view === 'diff' ? writesOf(touches) : [];
  if (writes.length === 0) return card;

  const label = preview?.isNew ? phrase('tool.create') : card.label;
  const paths = new Set(writes.map(({ target }) => shortPath(policy.workspace, target)));
  return { ...card, label, subject: [...paths].join(', ') };
}

/** Whether the call can be undone. Where a file has no copy, its own reason says so. */
function undoOf({ effects, touches, policy, verdict }: Judgement): Phrase | undefined {
  const kinds = new Set(touches.filter((touch) => !changesNothing(touch)).map(({ kind }) => kind));
  kinds.delete('host');
  if (kinds.size === 0 || kinds.has('loss')) return undefined;
  if (kinds.has('action') || !policy.keepsHistory) return phrase('undo.none');
  if (effects?.command || kinds.has('undeclared')) return phrase('undo.files');
  return verdict.findings.some(({ reason }) => reason.key === SECRET) ? undefined : phrase('undo.all');
}

/** An attempt's subagents ask in its name, since that is what tells their requests apart. */
function askerOf(turn: Turn): Pick<ApprovalRequest, 'subagent' | 'isAttempt'> {
  const { parent, title, copy } = turn.session.state;
  const above = turn.delegation && askerOf(turn.delegation.parent);
  if (above?.isAttempt) return above;
  return copy ? { subagent: title, isAttempt: true } : { subagent: parent ? title : undefined };
}

/** What the user is shown of a call that asks. */
export async function requestFor(
  turn: Turn,
  call: Pick<ToolCall, 'card' | 'args' | 'context'> & { line?: string; leavesSandbox?: boolean },
  { reason, rules, findings }: Verdict,
  preview?: Preview,
): Promise<ApprovalRequest> {
  const { session, keys } = turn;
  const hide = (text: string): string => hideKeys(text, keys);
  const targets = new Set(findings.map(({ touch }) => touch.target).filter(Boolean));
  const summary = [...(preview?.summary ?? []), ...(await filesAtRisk(findings, call.context))];
  for (const finding of findings)
    if (finding.touch.kind === 'loss' && finding.reason !== reason) summary.push(finding.reason);
  if (call.leavesSandbox) summary.push(phrase('approval.outsideSandbox'));

  return {
    id: `${session.id}/${call.context.ids.call}`,
    sessionId: session.root.id,
    sessionTitle: session.root.state.title,
    ...askerOf(turn),
    card: call.card,
    detail: call.line ?? preview?.detail ?? ([...targets].join('\n') || JSON.stringify(call.args, null, 2)),
    reason,
    diff: preview?.diff ? mapDiffLines(preview.diff, hide) : null,
    summary: summary.map((line) => mapValues(line, hide)),
    parts: partsOf(findings),
    rules,
    hasFolder: session.state.workspace !== null,
  };
}

function mapValues({ key, values }: Phrase, change: (text: string) => string): Phrase {
  const entries = Object.entries(values ?? {}).map(([name, value]) => [
    name,
    typeof value === 'string' ? change(value) : value,
  ]);
  return values ? { key, values: Object.fromEntries(entries) } : { key };
}

/** Names the uncommitted work that a git command would discard. */
async function filesAtRisk(
  findings: Finding[],
  { env: given, workspace, signal }: ToolCall['context'],
): Promise<Phrase[]> {
  const discards = findings.flatMap(({ touch }) =>
    touch.kind === 'command' ? (touch.concern?.discards ?? []) : [],
  );
  if (discards.length === 0 || findings.some(({ reason }) => reason.key === GIT_HELPERS)) return [];

  // The agent may have put a `git` of its own in a folder such as `.venv/bin`.
  const folders = [workspace, ...discards.map(({ folder }) => folder)];
  const env = await withoutChangeable(given, insideFolders(folders));
  const lists = await Promise.all(
    discards.map(({ folder, files, paths }) => uncommittedFiles(files, paths, { cwd: folder, env, signal })),
  );
  const files = [...new Set(lists.flatMap((list) => list ?? []))];

  const lines = files.slice(0, MAX_FILES_NAMED).map((path) => phrase('approval.atRisk', { path }));
  if (files.length > lines.length)
    lines.push(phrase('approval.moreAtRisk', { count: files.length - lines.length }));
  return lines;
}
