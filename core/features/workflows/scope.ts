import { UserError } from '../../errors/user-error';
import { linksOf, type WorkflowNode } from './format';
import type { Field } from './ports';
import { misfit, type Values } from './values';

/** The outputs that the nodes of a workflow, or of one round of a loop, can read. One that is not there was skipped. */
export class Scope {
  private readonly outputs = new Map<string, Map<string, unknown>>();

  constructor(
    /** The index of the round in each loop around it, outermost first. */
    readonly rounds: number[] = [],
    private readonly outer?: Scope,
  ) {}

  /** To its body, a loop's outputs are what the round starts with. */
  roundOf(loop: string, start: Values & { index: number }): Scope {
    const round = new Scope([...this.rounds, start.index], this);
    round.set(loop, start);
    return round;
  }

  set(id: string, values: Values): void {
    this.outputs.set(id, new Map(Object.entries(values)));
  }

  /** The value of the first of an input's sources that was not skipped. */
  read(node: WorkflowNode, port: string): unknown {
    return linksOf(node)
      .filter((link) => link.port === port)
      .map(({ source, sourcePort }) => this.outputsOf(source)?.get(sourcePort))
      .find((value) => value !== undefined);
  }

  /** A node's settings and inputs, each of its type. It gives nothing if the node is to be skipped. */
  valuesFor(node: WorkflowNode, fields: Field[]): Values | undefined {
    const linked = new Set(linksOf(node).map(({ port }) => port));
    const outer = fields.filter(({ isInner }) => !isInner);
    if (outer.some(({ name }) => linked.has(name) && this.read(node, name) === undefined)) return undefined;

    const written = new Map(Object.entries(node.with ?? {}));
    const entries = outer.flatMap(({ name, type, control, isInput, isRequired, fallback }) => {
      if (control === 'none') return [];

      const value = linked.has(name) ? this.read(node, name) : written.get(name);
      const isLeftOut = value === undefined || (value === null && !isRequired) || (value === '' && !isInput);
      // A tool knows its own defaults.
      if (isLeftOut) return fallback === undefined || node.type === 'tool' ? [] : [[name, fallback]];

      const given = misfit(value, type);
      if (given) throw new UserError('flaw.mismatch', { name, wanted: type, given });
      return [[name, value]];
    });
    return Object.fromEntries(entries);
  }

  private outputsOf(id: string): Map<string, unknown> | undefined {
    return this.outputs.get(id) ?? this.outer?.outputsOf(id);
  }
}
