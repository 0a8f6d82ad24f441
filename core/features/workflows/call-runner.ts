import { relative } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import type { GateServices } from '../../agent/gate/tool-call';
import type { Turn } from '../../agent/turn';
import { problemOf, type Problem } from '../../errors/user-error';
import { jsonDigest } from '../../files/digest';
import type { NewEvent } from '../../session/events';
import { marksOf, type EarlierWork } from './earlier-work';
import type { WorkflowNode } from './format';
import type { Lineage } from './lineage';
import {
  callFor,
  effectsOf,
  footprintOf,
  outputsOf,
  replacedByCommand,
  toolOf,
  type Call,
} from './node-calls';
import type { Shape } from './ports';
import type { Asker, ResumeQuestions } from './resume-questions';
import type { Kept } from './run-record';
import type { Scope } from './scope';
import type { Steps } from './steps';
import { keepable, shown, type Values } from './values';
import { clip } from '../../workspace/bounded-text';

export type Change = Omit<Extract<NewEvent, { type: 'node.changed' }>, 'type' | 'turn' | 'node' | 'rounds'>;

/** Ends the run. It is in the log already. */
export class NodeFailure extends Error {
  constructor(
    readonly node: string,
    readonly problem: Problem,
  ) {
    super(`The node ${node} failed`);
  }
}

/** One node, about to run in one round. */
export interface Visit {
  id: string;
  node: WorkflowNode;
  shape: Shape;
  scope: Scope;
  /** As they are written and connected, and with their templates filled in. */
  written: Values;
  values: Values;
  /** The inputs among them, for a person. */
  inputs: Record<string, string>;
  lineage: Lineage;
  /** Set if the user has asked for the run to start again at this very node. */
  isStart: boolean;
  log: (change: Change) => void;
}

export interface Ending {
  outputs: Values;
  lineage: Lineage;
}

/** What must be the same for a result to be reused. */
type Grounds = Required<Pick<Kept, 'digest' | 'basis'>>;

/** Makes the call of a node, unless what an earlier turn got from it still holds. */
export class CallRunner {
  constructor(
    private readonly turn: Turn,
    private readonly steps: Steps,
    private readonly earlier: EarlierWork,
    private readonly questions: ResumeQuestions,
    private readonly services: GateServices,
  ) {}

  async run(visit: Visit): Promise<Ending> {
    const { id, node, scope, written, values, lineage } = visit;
    const call = callFor(id, node, values, this.turn);
    const grounds = {
      digest: jsonDigest([this.turn.workspace, node.type, node.tool, written], 'base64url'),
      basis: jsonDigest([lineage.step, scope.awaitedBy(node)], 'base64url'),
    };

    const kept = this.earlier.claim(id, node, scope.slots, grounds.digest);
    if (kept && (await this.steps.between(() => this.holds(visit, kept, grounds))))
      return this.reuse(visit, kept, grounds);

    if (lineage.reused) await this.steps.between(() => this.guardRepairs(visit, call));
    return this.make(visit, call, grounds);
  }

  private async holds(visit: Visit, kept: Kept, { digest, basis }: Grounds): Promise<boolean> {
    const { node, lineage, isStart } = visit;
    if (isStart) return false;

    const isSame = kept.digest === digest && (kept.basis ?? basis) === basis && !lineage.isRestarted;
    if (!leavesTraces(node)) return isSame;
    if (this.isRead(node, kept)) return isSame && this.earlier.hasOverwritten(kept);

    const why = await this.whyStale(visit, kept, isSame);
    return !why || !(await this.questions.repeats(askerOf(visit), why));
  }

  private async whyStale({ node, lineage }: Visit, kept: Kept, isSame: boolean): Promise<Phrase | undefined> {
    if (!isSame) return phrase(lineage.isRestarted ? 'resume.why.restarted' : 'resume.why.changed');

    const { workspace } = this.turn;
    const path = await this.earlier.repaired(kept.reads ?? [], kept.time);
    if (path) return phrase('resume.why.file', { path: relative(workspace, path) });

    const isProgram = node.type === 'program' || toolOf(this.turn, node.tool)?.view === 'terminal';
    const other = isProgram && (await this.earlier.repairedUnnamed(kept, workspace));
    return other ? phrase('resume.why.otherFile', { path: relative(workspace, other) }) : undefined;
  }

  /** An older log does not say whether a call only read. */
  private isRead(node: WorkflowNode, { isRead }: Kept): boolean {
    return isRead ?? (node.type === 'search' || toolOf(this.turn, node.tool)?.isRetryable === true);
  }

  /** A program or an agent can have read any file, so what it gave may be an old version of the one to be written. */
  private async guardRepairs(visit: Visit, call: Call): Promise<void> {
    const { reused } = visit.lineage;
    const { writes = [], command } = effectsOf(this.turn, call) ?? {};
    const replaced = command ? await replacedByCommand(this.turn, command, this.services) : [];
    this.earlier.noteAttempts(visit.id, visit.scope.slots, replaced);

    const path = reused && (await this.earlier.repaired([...writes, ...replaced], reused.time));
    if (path)
      await this.questions.confirmReplacing(askerOf(visit), relative(this.turn.workspace, path), reused.node);
  }

  private reuse({ id, node, lineage, log }: Visit, kept: Kept, grounds: Grounds): Ending {
    const { node: _node, slots: _slots, time, turn: _turn, inputs, madeCall, ...result } = kept;
    const isEffect = leavesTraces(node) && !this.isRead(node, kept);

    // It is logged again, under this name and on these grounds, so that the next turn asks nothing twice.
    const isNews = isEffect || kept.node !== id;
    const again = isNews ? { ...result, ...grounds, ...marksOf(node) } : undefined;
    log({ status: 'done', inputs, outputs: shown(kept.values), madeCall, isReused: true, kept: again });
    if (!isEffect) return { outputs: kept.values, lineage };

    const own = { node: id, time: kept.ran?.[1] ?? time };
    const reused = lineage.reused && lineage.reused.time < own.time ? lineage.reused : own;
    return { outputs: kept.values, lineage: { ...lineage, step: madeCall?.step ?? 0, reused } };
  }

  private async make(visit: Visit, call: Call, grounds: Grounds): Promise<Ending> {
    const { id, node, shape, values, inputs, lineage, log } = visit;
    const { keys } = this.turn;
    const given = shape.fields.filter(({ isInput }) => isInput).map(({ name }) => [name, values[name]]);

    const seen = { reads: new Set<string>(), writes: new Set<string>() };
    let madeCall: Change['madeCall'];
    let startedAt = 0;
    let ending: Ending | NodeFailure = new NodeFailure(id, {
      message: phrase('node.stopped'),
      remedy: 'retry',
    });

    await this.steps.call({
      ...call,
      values: Object.fromEntries(given),
      seen,
      onStart(made) {
        [madeCall, startedAt] = [made, Date.now()];
        log({ status: node.type === 'ask' ? 'asking' : 'running', inputs, madeCall });
      },
      onAsking: (isAsking) => log({ status: isAsking ? 'asking' : 'running' }),

      // Logged at once, so that a crash while its neighbours still run does not repeat it.
      onEnd: (result) => {
        if (result.outcome === 'stopped' || result.outcome === 'not-started')
          return log({ status: 'stopped' });

        let outputs: Values;
        try {
          outputs = keepable(outputsOf(node, shape.outputs, result, keys), keys);
        } catch (error) {
          ending = new NodeFailure(id, masked(problemOf(error), keys));
          return log({ status: 'failed', error: ending.problem.message });
        }

        const footprint = footprintOf(node, call, result, seen, this.turn);
        const ran: [number, number] = [startedAt, Date.now()];
        const kept = { ...grounds, ...marksOf(node), ...footprint, ran, values: outputs };
        this.earlier.note(kept);
        log({ status: 'done', outputs: shown(outputs), madeCall, kept });

        const step = footprint.isRead ? lineage.step : (madeCall?.step ?? 0);
        ending = { outputs, lineage: { ...lineage, step } };
      },
    });

    if (ending instanceof NodeFailure) throw ending;
    return ending;
  }
}

/** Code and a question neither read nor change anything, so the same inputs get the same result. */
function leavesTraces({ type }: WorkflowNode): boolean {
  return type !== 'code' && type !== 'ask';
}

/** Enough for a file's path. */
const MAX_ITEM = 80;

function askerOf({ id, scope, inputs, log }: Visit): Asker {
  const round = scope.rounds.map((index) => index + 1).join('.');
  const item = typeof scope.item === 'string' ? clip(scope.item, MAX_ITEM) : '';
  return { node: id, round, item, onAsking: () => log({ status: 'asking', inputs }) };
}

function masked({ message, remedy }: Problem, keys: string[]): Problem {
  const values = message.values && (keepable(message.values, keys) as typeof message.values);
  // Any details would repeat the values, keys and all.
  return { message: { key: message.key, values }, remedy };
}
