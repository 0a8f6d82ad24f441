import { createHash } from 'node:crypto';
import { phrase } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import { problemOf, UserError, type Problem } from '../../errors/user-error';
import type { NewEvent } from '../../session/events';
import { waitsOf } from './check';
import { linksOf, placedNodes, type Workflow, type WorkflowNode } from './format';
import { callFor, outputsOf } from './node-calls';
import { holds } from './nodes/condition';
import { runLoop } from './nodes/loop';
import type { Plan } from './plan';
import { roundKey } from './run-record';
import { Scope } from './scope';
import type { Steps } from './steps';
import { keepable, shown, type Values } from './values';

/** Of nodes and rounds in one turn. Loops within loops multiply, and each time is a line of the log. */
const MAX_RUNS = 50_000;

type Change = Omit<Extract<NewEvent, { type: 'node.changed' }>, 'type' | 'turn' | 'node' | 'rounds'>;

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
interface Visit {
  id: string;
  node: WorkflowNode;
  scope: Scope;
  values: Values;
  log: (change: Change) => void;
}

/** Runs each node once those that it waits for have ended, and logs what becomes of it. */
export class Executor {
  private readonly outputs = new Map<string, unknown>();
  private readonly waits = new Map<Workflow['nodes'], Map<string, string[]>>();
  private runs = 0;

  constructor(
    private readonly plan: Plan,
    private readonly turn: Turn,
    private readonly steps: Steps,
  ) {}

  /** Gives the values of the output nodes that were not skipped, in the file's order. */
  async run(): Promise<Values> {
    const { nodes } = this.plan.workflow;
    await this.runNodes(nodes, new Scope());

    const reached = Object.keys(nodes).filter((id) => this.outputs.has(id));
    return Object.fromEntries(reached.map((id) => [id, this.outputs.get(id)]));
  }

  private async runNodes(nodes: Workflow['nodes'], scope: Scope): Promise<void> {
    const waits = this.waits.get(nodes) ?? waitsOf(nodes);
    this.waits.set(nodes, waits);
    const begun = new Map<string, Promise<void>>();

    const begin = (id: string): Promise<void> => {
      const node = nodes[id];
      const ended =
        begun.get(id) ??
        Promise.all((waits.get(id) ?? []).map(begin)).then(() => node && this.runNode(id, node, scope));
      begun.set(id, ended);
      return ended;
    };
    await Promise.all(Object.keys(nodes).map(begin));
  }

  private async runNode(id: string, node: WorkflowNode, scope: Scope): Promise<void> {
    const log = (change: Change, about = id): void =>
      this.turn.session.log.append({
        type: 'node.changed',
        turn: this.turn.number,
        node: about,
        rounds: scope.rounds,
        ...change,
      });

    try {
      this.count();
      const values = scope.valuesFor(node, this.plan.shapes[id]?.fields ?? []);
      if (values) return scope.set(id, await this.evaluate({ id, node, scope, values, log }));

      for (const skipped of placedNodes({ [id]: node })) log({ status: 'skipped' }, skipped.id);
    } catch (error) {
      const failure = error instanceof NodeFailure ? error : new NodeFailure(id, problemOf(error));
      const isLogged = error instanceof NodeFailure && error.node === id;
      if (!isLogged) log({ status: 'failed', error: failure.problem.message });
      throw failure;
    }
  }

  private async evaluate(visit: Visit): Promise<Values> {
    const { id, node, values, log } = visit;
    const done = (outputs: Values): Values => {
      log({ status: 'done', inputs: this.shownInputs(visit), outputs: shown(outputs) });
      return outputs;
    };

    switch (node.type) {
      case 'input':
        return done({ value: this.plan.inputs[id] });
      case 'output':
        this.outputs.set(id, values.value);
        return done({});
      case 'condition':
        return done({ [holds(values) ? 'yes' : 'no']: values.value });
      case 'loop':
        return done(await this.loop(visit));
      default:
        return this.call(visit);
    }
  }

  private loop(visit: Visit): Promise<Values> {
    const { id, node, scope, values, log } = visit;
    const { nodes = {} } = node;
    const links = [node, ...placedNodes(nodes).map((each) => each.node)].flatMap(linksOf);
    const usesPrevious = links.some(({ source, sourcePort }) => source === id && sourcePort === 'previous');

    return runLoop(values, {
      isSerial: usesPrevious || linksOf(node).some(({ port }) => port === 'until'),
      onCount: (count) =>
        log({ status: 'running', count, inputs: count.done === 0 ? this.shownInputs(visit) : undefined }),

      runRound: async (start) => {
        await this.steps.pause();
        this.count();

        const round = scope.roundOf(id, start);
        await this.runNodes(nodes, round);
        return { result: round.read(node, 'result'), until: round.read(node, 'until') };
      },
    });
  }

  private async call(visit: Visit): Promise<Values> {
    const { id, node, scope, values, log } = visit;
    const { workspace, keys } = this.turn;
    const inputs = this.shownInputs(visit);
    const definition = [workspace, node.type, node.tool, values];
    const digest = createHash('sha256').update(JSON.stringify(definition)).digest('base64url');

    const kept = this.plan.kept.get(roundKey(id, scope.rounds));
    if (kept?.digest === digest) {
      log({ status: 'done', inputs, outputs: shown(kept.values), madeCall: kept.madeCall, isReused: true });
      return kept.values;
    }

    let madeCall: Change['madeCall'];
    let ending: Values | NodeFailure = new NodeFailure(id, {
      message: phrase('node.stopped'),
      remedy: 'retry',
    });
    const fields = this.plan.shapes[id]?.fields ?? [];
    const inputValues = Object.fromEntries(
      fields.filter(({ isInput }) => isInput).map(({ name }) => [name, values[name]]),
    );

    await this.steps.call({
      ...callFor(id, node, values, this.turn),
      values: inputValues,
      onStart: (call) =>
        log({ status: node.type === 'ask' ? 'asking' : 'running', inputs, madeCall: (madeCall = call) }),
      onAsking: (isAsking) => log({ status: isAsking ? 'asking' : 'running' }),

      // Logged at once, so that a crash while its neighbours still run does not repeat it.
      onEnd: (result) => {
        if (result.outcome === 'stopped' || result.outcome === 'not-started')
          return log({ status: 'stopped' });

        try {
          ending = keepable(outputsOf(node, this.plan.shapes[id]?.outputs ?? [], result, keys), keys);
        } catch (error) {
          ending = new NodeFailure(id, masked(problemOf(error), keys));
          return log({ status: 'failed', error: ending.problem.message });
        }
        log({ status: 'done', outputs: shown(ending), madeCall, kept: { digest, values: ending } });
      },
    });

    if (ending instanceof NodeFailure) throw ending;
    return ending;
  }

  private shownInputs({ id, values }: Visit): Record<string, string> {
    const fields = this.plan.shapes[id]?.fields ?? [];
    const given = fields.filter(({ name, isInput }) => isInput && values[name] !== undefined);
    return shown(Object.fromEntries(given.map(({ name }) => [name, values[name]])));
  }

  private count(): void {
    if (++this.runs > MAX_RUNS) throw new UserError('node.tooManyRuns', { limit: MAX_RUNS });
  }
}

function masked({ message, remedy }: Problem, keys: string[]): Problem {
  const values = message.values && (keepable(message.values, keys) as typeof message.values);
  // Any details would repeat the values, keys and all.
  return { message: { key: message.key, values }, remedy };
}
