import type { Turn } from '../../agent/turn';
import { problemOf, UserError } from '../../errors/user-error';
import { CallRunner, NodeFailure, type Change, type Ending, type Visit } from './call-runner';
import { waitsOf } from './check';
import { EarlierWork, marksOf, slotsFor } from './earlier-work';
import { linksOf, placedNodes, type Workflow, type WorkflowNode } from './format';
import { merged } from './lineage';
import { holds } from './nodes/condition';
import { itemsOf, runLoop } from './nodes/loop';
import type { Plan } from './plan';
import { ResumeQuestions } from './resume-questions';
import { Scope } from './scope';
import type { Steps } from './steps';
import { filledValues } from './templates';
import { shown, type Values } from './values';
import type { WorkflowServices } from './workflows';

/** Of nodes and rounds in one turn. Loops within loops multiply, and each time is a line of the log. */
const MAX_RUNS = 50_000;

/** Runs each node once those that it waits for have ended, and logs what becomes of it. */
export class Executor {
  private readonly outputs = new Map<string, unknown>();
  private readonly waits = new Map<Workflow['nodes'], Map<string, string[]>>();
  private readonly earlier: EarlierWork;
  private readonly calls: CallRunner;
  private runs = 0;

  constructor(
    private readonly plan: Plan,
    private readonly turn: Turn,
    private readonly steps: Steps,
    services: WorkflowServices,
  ) {
    this.earlier = new EarlierWork(plan);
    this.calls = new CallRunner(
      turn,
      steps,
      this.earlier,
      new ResumeQuestions(services.questions, turn),
      services,
    );
  }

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
    const { rounds, slots } = scope;
    const log = (change: Change, about = id): void =>
      this.turn.session.log.append({
        type: 'node.changed',
        turn: this.turn.number,
        node: about,
        rounds,
        slots: slots.every((slot, depth) => slot === rounds[depth]) ? undefined : slots,
        ...change,
      });

    try {
      this.count();
      const visit = this.visitOf(id, node, scope, log);
      if (visit) return scope.set(id, await this.evaluate(visit));

      for (const skipped of placedNodes({ [id]: node })) log({ status: 'skipped' }, skipped.id);
    } catch (error) {
      this.turn.signal.throwIfAborted();
      const failure = error instanceof NodeFailure ? error : new NodeFailure(id, problemOf(error));
      const isLogged = error instanceof NodeFailure && error.node === id;
      if (!isLogged) log({ status: 'failed', error: failure.problem.message });
      throw failure;
    }
  }

  /** Gives nothing if the node is to be skipped. */
  private visitOf(id: string, node: WorkflowNode, scope: Scope, log: Visit['log']): Visit | undefined {
    const shape = this.plan.shapes[id] ?? { fields: [], outputs: [] };
    const written = scope.valuesFor(node, shape.fields);
    if (!written) return undefined;

    const values = filledValues(node, shape.fields, written, this.turn);
    const all = { ...written, ...values };
    const given = shape.fields.filter(({ name, isInput }) => isInput && all[name] !== undefined);
    const inputs = shown(Object.fromEntries(given.map(({ name }) => [name, all[name]])));

    const isStart = id === this.plan.from;
    const lineage = merged([scope.lineageOf(node), { step: 0, isRestarted: isStart }]);
    return { id, node, shape, scope, written, values, inputs, lineage, isStart, log };
  }

  private async evaluate(visit: Visit): Promise<Ending> {
    const { id, node, values, inputs, log } = visit;
    const done = (outputs: Values, { lineage }: Pick<Ending, 'lineage'> = visit): Ending => {
      log({ status: 'done', inputs, outputs: shown(outputs) });
      return { outputs, lineage };
    };

    switch (node.type) {
      case 'input':
        return done({ value: this.plan.inputs[id] });
      case 'output':
        this.outputs.set(id, values.value);
        return done({});
      case 'condition':
        return done({ [holds(values) ? 'yes' : 'no']: values.value });
      case 'loop': {
        const ending = await this.loop(visit);
        return done(ending.outputs, ending);
      }
      default:
        return this.calls.run(visit);
    }
  }

  private async loop({ id, node, scope, values, inputs, lineage, log }: Visit): Promise<Ending> {
    const { nodes = {} } = node;
    const links = [node, ...placedNodes(nodes).map((each) => each.node)].flatMap(linksOf);
    const usesPrevious = links.some(({ source, sourcePort }) => source === id && sourcePort === 'previous');

    const items = itemsOf(values);
    const earlier = this.earlier.claim(id, node, scope.slots);
    const { slots, known } = slotsFor(items, earlier?.kind === 'loop' ? earlier.values : undefined);
    const opening = { inputs, kept: { digest: '', isRead: true, ...marksOf(node), values: known } };
    const lineages = [lineage];

    const outputs = await runLoop(items, {
      parallel:
        usesPrevious || linksOf(node).some(({ port }) => port === 'until') ? 1 : Number(values.parallel),
      onCount: (count) => log({ status: 'running', count, ...(count.done === 0 && opening) }),

      runRound: async (start) => {
        await this.steps.between(async () => this.count());

        const round = scope.roundOf(id, node, { outputs: start, lineage }, slots[start.index]);
        await this.runNodes(nodes, round);
        lineages.push(round.lineage);
        return { result: round.read(node, 'result'), until: round.read(node, 'until') };
      },
    });
    return { outputs, lineage: merged(lineages) };
  }

  private count(): void {
    if (++this.runs > MAX_RUNS) throw new UserError('node.tooManyRuns', { limit: MAX_RUNS });
  }
}
