import { isObject, parseJson } from '../model/json';
import { callsOf } from '../model/protocol';
import type { Evidence, LoggedEvent } from '../session/events';
import type { Session } from '../session/session';
import { commandsIn, findCheck, type LineCommand } from './check-lines';

/** Each is parsed on the UI's process, and a check older than this says little about the files. */
const MAX_RUNS = 200;

/** A command that has finished, as the log has it. A model can name a run, and never describe one. */
export interface Run {
  evidence: Evidence;
  /** The whole line, of which a card holds only the start. */
  line: string;
  /** The call's id as the provider gave it. */
  wireId?: string;
  commands?: LineCommand[];
}

/** The session's latest runs, newest first. */
export async function runsOf(session: Session): Promise<Run[]> {
  const runs: Run[] = [];
  const collect = runCollector();

  const stop = await session.log.follow((event) => {
    const run = collect(event);
    if (run) runs.push(run);
  });
  stop();
  return runs.slice(-MAX_RUNS).reverse();
}

/** Gives a function that takes a log's events in order, and returns each run as it finishes. */
export function runCollector(): (event: LoggedEvent) => Run | undefined {
  const open = new Map<string, { json: string; wireId?: string; subject?: string; isStarted?: boolean }>();

  return (event) => {
    if (event.type === 'step.replied')
      for (const { id, wireId, arguments: json } of callsOf(event.blocks)) open.set(id, { json, wireId });

    const run = 'call' in event ? open.get(event.call) : undefined;
    if (run && event.type === 'call.opened' && event.card.view === 'terminal')
      Object.assign(run, { subject: event.card.subject, json: event.arguments ?? run.json });
    if (run && event.type === 'call.started') run.isStarted = true;
    if (!run || event.type !== 'call.finished') return undefined;

    const { seq, step, call, outcome, exitCode, pipeCode } = event;
    const { subject: command, json, wireId, isStarted } = run;
    open.delete(call);
    // A call that went well with no exit status only started a task.
    if (command === undefined || !isStarted || (outcome === 'ok' && exitCode === undefined)) return undefined;

    const args = command.endsWith('…') ? parseJson(json) : undefined;
    const line = isObject(args) && typeof args.command === 'string' ? args.command.trim() : command;
    return { evidence: { command, seq, step, call, outcome, exitCode, pipeCode }, line, wireId };
  };
}

/** `pointer` is a call's id, or a command, of which the latest run counts however it was dressed. */
export async function evidenceFor(pointer: string, runs: Run[]): Promise<Evidence | undefined> {
  const pointed = runs.find(({ evidence, wireId }) => pointer === evidence.call || pointer === wireId);
  const wanted = pointed?.line ?? pointer;
  const named = await commandsIn(wanted);

  for (const run of pointed ? [pointed] : runs) {
    const check = findCheck(named, (run.commands ??= await commandsIn(run.line)));
    if (check?.some(({ isMasked }) => isMasked)) return { ...run.evidence, isMasked: true };
    if (check || run.line === wanted) return run.evidence;
  }
  return undefined;
}
