import { phrase, type Phrase } from '../../../resources/translations';
import { hideKeys } from '../../model/providers';
import type { ApprovalRequest } from '../../permissions/approval-broker';
import { partsOf, type Finding, type Verdict } from '../../permissions/verdict';
import type { Preview } from '../../tools/tool';
import { mapDiffLines } from '../../workspace/file-diff';
import { uncommittedFiles } from '../../workspace/git';
import type { Turn } from '../turn';
import type { ToolCall } from './tool-call';

/** Enough to recognise the work. The count says the rest. */
const MAX_FILES_NAMED = 10;

const GIT_HELPERS = phrase('reason.gitHelpers').key;

/** What the user is shown of a call that asks. */
export async function requestFor(
  { session, keys }: Turn,
  call: Pick<ToolCall, 'card' | 'args' | 'context'> & { line?: string; leavesSandbox?: boolean },
  { reason, rules, findings }: Verdict,
  preview?: Preview,
): Promise<ApprovalRequest> {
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
    subagent: session.state.parent ? session.state.title : undefined,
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
async function filesAtRisk(findings: Finding[], { env, signal }: ToolCall['context']): Promise<Phrase[]> {
  const discards = findings.flatMap(({ touch }) =>
    touch.kind === 'command' ? (touch.concern?.discards ?? []) : [],
  );
  if (discards.length === 0 || findings.some(({ reason }) => reason.key === GIT_HELPERS)) return [];

  const lists = await Promise.all(
    discards.map(({ folder, files, paths }) => uncommittedFiles(files, paths, { cwd: folder, env, signal })),
  );
  const files = [...new Set(lists.flatMap((list) => list ?? []))];

  const lines = files.slice(0, MAX_FILES_NAMED).map((path) => phrase('approval.atRisk', { path }));
  if (files.length > lines.length)
    lines.push(phrase('approval.moreAtRisk', { count: files.length - lines.length }));
  return lines;
}
