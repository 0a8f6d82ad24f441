import { phrase, type Phrase } from '../../../resources/translations';
import { isObject } from '../../model/json';
import type { ToolSpec } from '../../model/protocol';
import { linksOf, placedNodes, type Link, type PlacedNode, type Workflow } from './format';
import { shapeOf } from './node-shapes';
import { declaredPorts, fits, typeOf, type Field, type Shape } from './ports';

/** Something that keeps a workflow from running. With `source`, it is about the edge from there into `port`. */
export interface Flaw {
  node: string;
  port?: string;
  source?: string;
  message: Phrase;
}

export interface Checked {
  shapes: Record<string, Shape>;
  flaws: Flaw[];
}

type Graph = Map<string, PlacedNode & Shape>;

/** Works out every node's ports, and finds what does not fit. It runs nothing. */
export function checkWorkflow(workflow: Workflow, tools: Map<string, ToolSpec>): Checked {
  const placed = placedNodes(workflow.nodes);
  const graph: Graph = new Map(placed.map((each) => [each.id, { ...each, ...shapeOf(each, tools) }]));

  const flaws = [...graph.values()].flatMap((each): Flaw[] => {
    const { id, node, loops } = each;
    if (node.type === 'tool' && !tools.has(node.tool ?? ''))
      return [{ node: id, message: phrase('flaw.noTool', { name: node.tool ?? '' }) }];
    if ((node.type === 'input' || node.type === 'output') && loops.length > 0)
      return [{ node: id, message: phrase('flaw.inLoop') }];
    return [...fieldFlaws(each), ...linksOf(node).flatMap((link) => linkFlaws(each, link, graph))];
  });

  const scopes = [workflow, ...placed.map(({ node }) => node)].map(({ nodes = {} }) => nodes);
  const shapes = Object.fromEntries([...graph].map(([id, { fields, outputs }]) => [id, { fields, outputs }]));
  return { shapes, flaws: [...flaws, ...scopes.flatMap(cycleFlaws)] };
}

/** For each node of one scope, those beside it that it waits for. A loop waits for all that its body reads. */
export function waitsOf(nodes: Workflow['nodes']): Map<string, string[]> {
  return new Map(
    Object.entries(nodes).map(([id, node]) => {
      const body = placedNodes(node.nodes ?? {}).flatMap((each) => linksOf(each.node));
      const own = linksOf(node).filter(
        ({ port, source }) => source !== id || node.type !== 'loop' || !['result', 'until'].includes(port),
      );
      const sources = [...own, ...body.filter(({ source }) => source !== id)].map(({ source }) => source);
      return [id, [...new Set(sources)].filter((source) => Object.hasOwn(nodes, source))];
    }),
  );
}

function fieldFlaws({ id, node, fields }: PlacedNode & Shape): Flaw[] {
  const given = new Map(Object.entries(node.with ?? {}));
  const linked = new Set(linksOf(node).map(({ port }) => port));

  const unknown = [...given.keys()].filter((name) => !fields.some((field) => field.name === name));
  const messages = fields.map((field, index): [string, Phrase | undefined] => {
    const { name } = field;
    if (fields.findIndex((other) => other.name === name) < index)
      return [name, phrase('flaw.nameTaken', { name })];
    return [name, linked.has(name) ? undefined : valueFlaw(field, given.get(name))];
  });

  return [
    ...unknown.map((name) => ({ node: id, port: name, message: phrase('flaw.noField', { name }) })),
    ...messages.flatMap(([port, message]) => (message ? [{ node: id, port, message }] : [])),
  ];
}

function valueFlaw(
  { name, type, isInput, isRequired, choices, control, range }: Field,
  value: unknown,
): Phrase | undefined {
  if (value === undefined || value === null || (value === '' && !isInput))
    return isRequired ? phrase(isInput ? 'flaw.missingInput' : 'flaw.missingSetting', { name }) : undefined;

  if (!fits(typeOf(value), type))
    return phrase('flaw.mismatch', { name, wanted: type, given: typeOf(value) });
  if (choices && !choices.includes(value as string))
    return phrase('flaw.noChoice', { name, choices: choices.join(', ') });
  if (range && !(Number.isInteger(value) && Number(value) >= range[0] && Number(value) <= range[1]))
    return phrase('flaw.outOfRange', { name, least: range[0], most: range[1] });

  const isMisdeclared =
    control === 'ports' && isObject(value) && declaredPorts(value).length < Object.keys(value).length;
  return isMisdeclared ? phrase('flaw.badPorts', { name }) : undefined;
}

function linkFlaws(target: PlacedNode & Shape, { port, source, sourcePort }: Link, graph: Graph): Flaw[] {
  const flaw = (message: Phrase): Flaw[] => [
    { node: target.id, port, source: `${source}.${sourcePort}`, message },
  ];

  const field = target.fields.find(({ name, isInput }) => name === port && isInput);
  if (!field) return flaw(phrase('flaw.noInput', { name: port }));

  const origin = graph.get(source);
  const output = origin?.outputs.find(({ name }) => name === sourcePort);
  if (!origin || !output) return flaw(phrase('flaw.noSource', { name: `${source}.${sourcePort}` }));

  // A value can go into a loop, and comes out only as one of its results.
  const from = output.isInner ? [...origin.loops, source] : origin.loops;
  const to = field.isInner ? [...target.loops, target.id] : target.loops;
  if (from.some((loop, depth) => loop !== to[depth])) return flaw(phrase('flaw.outOfLoop', { name: source }));
  if (!output.isInner && to.includes(source)) return flaw(phrase('flaw.cycle'));

  if (fits(output.type, field.type)) return [];
  return flaw(phrase('flaw.mismatch', { name: port, wanted: field.type, given: output.type }));
}

function cycleFlaws(nodes: Workflow['nodes']): Flaw[] {
  const waits = waitsOf(nodes);

  const reachesItself = (id: string): boolean => {
    // A set visits what is added to it on the way.
    const reached = new Set(waits.get(id));
    for (const each of reached) for (const next of waits.get(each) ?? []) reached.add(next);
    return reached.has(id);
  };
  return [...waits.keys()].filter(reachesItself).map((node) => ({ node, message: phrase('flaw.cycle') }));
}
