import type { Turn } from '../../agent/turn';
import { hideKeys } from '../../model/providers';
import type { Session } from '../../session/session';
import { continuesReply } from '../../session/turn-summary';
import type { Job } from '../../tools/shell/job';
import type { Shells } from '../../tools/shell/shells';
import { clip, oneLine } from '../../workspace/bounded-text';

/** The note must not use up the room that the compaction has made. */
const MAX_ENDED = 5;
const MAX_NAME = 120;

const STATES: Record<Job['status'], string> = {
  running: 'running',
  ok: 'finished',
  error: 'failed',
  stopped: 'stopped',
};

/** Tells the model what a summary may forget or get wrong, and Cairn knows. */
export async function tellLiveState(
  { session, workspace, number, keys }: Turn,
  shells: Shells,
): Promise<void> {
  const folder = shells.folderOf(session, workspace);
  const all = shells.tasks(session.id);
  const tasks = [
    ...all.filter(({ status }) => status === 'running'),
    ...all.filter(({ status }) => status !== 'running').slice(-MAX_ENDED),
  ].map(({ identity, status }) => `- ${identity.id} ${STATES[status]}: ${shortened(identity.line)}`);
  const { subagents, joins } = await readLog(session);

  const text = [
    ...(folder === workspace ? [] : [`The shell is in ${folder}, so the next command starts there.`]),
    ...(tasks.length > 0 ? ['Background tasks now, for task_output and task_stop:', ...tasks] : []),
    ...(subagents.length > 0 ? ['The latest subagents, which cannot be continued:', ...subagents] : []),
  ].join('\n');
  if (text) session.log.append({ type: 'context.nudge', turn: number, text: hideKeys(text, keys), joins });
}

/** A subagent ends with its call, so none runs now. `joins` keeps the note from parting a cut reply from its rest. */
async function readLog({ log }: Session): Promise<{ subagents: string[]; joins: boolean }> {
  const titles = new Map<string, string>();
  const kinds = new Map<string, string>();
  const lines: string[] = [];
  let joins = false;

  const stop = await log.follow((event) => {
    joins = continuesReply(event, joins);
    if (event.type === 'call.opened') titles.set(event.call, event.card.subject);
    if (event.type === 'agent.started') kinds.set(event.call, event.kind);
    if (event.type !== 'call.finished') return;

    const kind = kinds.get(event.call);
    const state = event.outcome === 'ok' ? 'finished' : 'did not finish';
    if (kind) lines.push(`- ${kind}, ${state}: ${shortened(titles.get(event.call) ?? '')}`);
    titles.delete(event.call);
    kinds.delete(event.call);
  });
  stop();
  return { subagents: lines.slice(-MAX_ENDED), joins };
}

function shortened(text: string): string {
  return clip(oneLine(text), MAX_NAME);
}
