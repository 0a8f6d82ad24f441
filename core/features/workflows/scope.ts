import { UserError } from '../../errors/user-error';
import { linksOf, type WorkflowNode } from './format';
import { merged, type Lineage } from './lineage';
import type { Field } from './ports';
import { misfit, type Values } from './values';

interface Given {
  outputs: Values;
  lineage: Lineage;
}

/** One round of a loop, as it starts. */
interface Round extends Given {
  outer: Scope;
  loop: WorkflowNode;
}

/** The outputs that the nodes of a workflow, or of one round of a loop, can read. One that is not there was skipped. */
export class Scope {
  private readonly given = new Map<string, { outputs: Map<string, unknown>; lineage: Lineage }>();

  constructor(
    /** The index of the round in each loop around it, outermost first. */
    readonly rounds: number[] = [],
    /** What those rounds are known by from turn to turn. */
    readonly slots: number[] = [],
    private readonly round?: Round,
  ) {}

  /** To its body, a loop's outputs are what the round starts with. */
  roundOf(id: string, loop: WorkflowNode, start: Given, slot = 0): Scope {
    const rounds = [...this.rounds, Number(start.outputs.index)];
    const round = new Scope(rounds, [...this.slots, slot], { ...start, outer: this, loop });
    round.set(id, start);
    return round;
  }

  set(id: string, { outputs, lineage }: Given): void {
    this.given.set(id, { outputs: new Map(Object.entries(outputs)), lineage });
  }

  /** What the innermost loop gave this round. */
  get item(): unknown {
    return this.round?.outputs.item;
  }

  /** Of all that has run in it. */
  get lineage(): Lineage {
    return merged([...this.given.values()].map(({ lineage }) => lineage));
  }

  /** Of all that a node waits for. No data comes through `when`. */
  lineageOf(node: WorkflowNode): Lineage {
    const linked = linksOf(node).flatMap(({ port, source }) => {
      const lineage = this.givenBy(source)?.lineage;
      return (lineage && port === 'when' ? { ...lineage, reused: undefined } : lineage) ?? [];
    });
    return merged(this.round ? [...linked, this.round.lineage] : linked);
  }

  /** The values that a node and the loops around it wait for without using them. */
  awaitedBy(node: WorkflowNode): unknown[] {
    return [this.read(node, 'when'), ...(this.round?.outer.awaitedBy(this.round.loop) ?? [])];
  }

  /** The value of the first of an input's sources that was not skipped. */
  read(node: WorkflowNode, port: string): unknown {
    return linksOf(node)
      .filter((link) => link.port === port)
      .map(({ source, sourcePort }) => this.givenBy(source)?.outputs.get(sourcePort))
      .find((value) => value !== undefined);
  }

  /** A node's settings and inputs, each of its type. It gives nothing if the node is to be skipped. */
  valuesFor(node: WorkflowNode, fields: Field[]): Values | undefined {
    const linked = new Set(linksOf(node).map(({ port }) => port));
    const outer = fields.filter(({ isInner }) => !isInner);
    if (outer.some(({ name }) => linked.has(name) && this.read(node, name) === undefined)) return undefined;

    const written = new Map(Object.entries(node.with ?? {}));
    const entries = outer.flatMap(({ name, type, control, isInput, isRequired, isOfRound, fallback }) => {
      if (control === 'none') return [];

      const value = linked.has(name) ? this.read(node, name) : written.get(name);
      if (value === undefined && isOfRound) return [[name, this.round?.outputs[name]]];

      const isLeftOut =
        value === undefined || (value === null && !isRequired && !isOfRound) || (value === '' && !isInput);
      // A tool knows its own defaults.
      if (isLeftOut) return fallback === undefined || node.type === 'tool' ? [] : [[name, fallback]];

      const given = misfit(value, type);
      if (given) throw new UserError('flaw.mismatch', { name, wanted: type, given });
      return [[name, value]];
    });
    return Object.fromEntries(entries);
  }

  private givenBy(id: string): ReturnType<Scope['given']['get']> {
    return this.given.get(id) ?? this.round?.outer.givenBy(id);
  }
}
