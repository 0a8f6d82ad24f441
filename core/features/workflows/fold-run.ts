import { isDeepStrictEqual } from 'node:util';
import { isObject, parseJson } from '../../model/json';
import type { EventOf, Fold, TurnEnd } from '../../session/events';
import type { NodeProgress, NodeRound, NodeStatus, RunState } from './run-state';
import { shown } from './values';

/** Of a node's rounds that ended well. */
const MAX_ROUNDS_KEPT = 20;

const MOST_PRESSING_FIRST: NodeStatus[] = ['asking', 'failed', 'running', 'stopped', 'done', 'skipped'];

export function emptyRun(): RunState {
  return { status: 'running', nodes: {}, inputs: {}, outputs: {}, error: undefined };
}

export function statusAfter(outcome: TurnEnd['outcome']): RunState['status'] {
  if (outcome === 'answered') return 'done';
  return outcome === 'failed' ? 'failed' : 'stopped';
}

/** Each turn of a run tells all of it again, with the nodes that it reuses. Other turns of the session change nothing. */
export const foldRun: Fold<RunState> = (run, event) => {
  if (event.type === 'workflow.started') Object.assign(run, emptyRun(), { inputs: event.inputs });
  if (!isOpen(run)) return;

  if (event.type === 'node.changed') {
    changeNode(run, event);
    run.status = Object.values(run.nodes).some(({ status }) => status === 'asking') ? 'asking' : 'running';
  }

  if (event.type === 'turn.ended') {
    for (const progress of Object.values(run.nodes)) {
      for (const round of progress.rounds.filter(isOpen)) round.status = 'stopped';
      progress.status = statusOf(progress);
    }

    const outputs = parseJson(event.output ?? '');
    run.outputs = isObject(outputs) ? shown(outputs) : {};
    run.status = statusAfter(event.outcome);
    run.error = event.problem?.message;
  }
};

function changeNode(run: RunState, event: EventOf<'node.changed'>): void {
  const { node, rounds, status, count } = event;
  if (!Object.hasOwn(run.nodes, node))
    run.nodes[node] = { status, done: 0, reused: 0, total: undefined, rounds: [] };
  const progress = run.nodes[node];
  if (!progress) return;

  const index = progress.rounds.findIndex((round) => isDeepStrictEqual([...round.rounds], rounds));
  const known = progress.rounds[index];
  const round: NodeRound = {
    rounds,
    status,
    inputs: event.inputs ?? { ...known?.inputs },
    outputs: event.outputs ?? {},
    error: event.error,
    isReused: event.isReused,
    call: event.madeCall ?? (known?.call && { ...known.call }),
  };
  if (known) progress.rounds[index] = round;
  else progress.rounds.push(round);

  if (count) Object.assign(progress, count);
  else if (progress.total === undefined && !isOpen(round) && status !== 'skipped') progress.done++;
  if (event.isReused) progress.reused++;

  // The oldest that is like a later one goes, so that the node's status stays what it would be with all of them.
  const quiet = progress.rounds.filter((each) => each.status === 'done' || each.status === 'skipped');
  const spare = quiet.find((each) => each !== quiet.findLast((other) => other.status === each.status));
  if (spare && quiet.length > MAX_ROUNDS_KEPT) progress.rounds.splice(progress.rounds.indexOf(spare), 1);
  progress.status = statusOf(progress);
}

function isOpen({ status }: { status: NodeStatus }): boolean {
  return status === 'running' || status === 'asking';
}

function statusOf({ rounds }: NodeProgress): NodeStatus {
  return MOST_PRESSING_FIRST.find((status) => rounds.some((round) => round.status === status)) ?? 'skipped';
}
