import { describe, expect, test } from 'vitest';
import { checkWorkflow } from '../../core/features/workflows/check';
import * as format from '../../core/features/workflows/format';
import { textFor, valueFrom } from '../../src-renderer/automations/workflows/form/value-text';
import { copyNodes, pasteNodes } from '../../src-renderer/automations/workflows/graph/clipboard';
import {
  connect,
  disconnect,
  movePort,
  reconnect,
  removeNodes,
  renameNodes,
  setValue,
} from '../../src-renderer/automations/workflows/graph/edits';
import {
  BODY,
  cornerOf,
  dropNodes,
  extentOf,
  freeCorner,
  portsOf,
  sizeOf,
} from '../../src-renderer/automations/workflows/graph/geometry';
import {
  findNode,
  flatten,
  freshName,
  isWithinLimits,
  MAX_NESTING,
  MAX_NODES,
  NAME,
  nest,
  wireId,
  type Graph,
} from '../../src-renderer/automations/workflows/graph/graph';
import { record, redo, startHistory, undo } from '../../src-renderer/automations/workflows/graph/history';
import { tidy } from '../../src-renderer/automations/workflows/graph/layout';

const NODES: format.Workflow['nodes'] = {
  find: { type: 'search', with: { pattern: '*.md' }, at: [0, 0] },
  each: {
    type: 'loop',
    from: { items: 'find.files', result: 'count.stdout' },
    at: [300, 0],
    nodes: {
      count: {
        type: 'program',
        with: { program: 'wc', args: ['{{file}}'] },
        from: { file: 'each.item' },
        at: [130, 70],
      },
    },
  },
  all: { type: 'output', from: { value: 'each.results' }, at: [900, 0] },
};
const GRAPH = flatten(NODES);

const checked = (graph: Graph) =>
  checkWorkflow(format.workflowSchema.parse({ nodes: nest(graph) }), new Map());
const { shapes } = checked(GRAPH);

describe('the graph', () => {
  test('it goes back into the tree that it came from', () => {
    expect(nest(GRAPH)).toEqual(NODES);
  });

  test("its limits are the format's", () => {
    expect([MAX_NODES, MAX_NESTING, NAME]).toEqual([format.MAX_NODES, format.MAX_NESTING, format.NAME]);

    for (const depth of [MAX_NESTING, MAX_NESTING + 1]) {
      const loops = Array.from({ length: depth }, (_, index) => ({
        id: `l${index}`,
        type: 'loop' as const,
        loop: index > 0 ? `l${index - 1}` : undefined,
      }));
      expect(isWithinLimits(loops)).toBe(format.workflowSchema.safeParse({ nodes: nest(loops) }).success);
    }
  });

  test.each([
    ['code', ['code', 'code2'], 'code3'],
    ['code2', ['code', 'code2'], 'code3'],
    ['3d-print.now', [], 'd_print_now'],
    ['123', [], 'node'],
    ['__proto__', [], '__proto__2'],
    ['长'.repeat(60), [], '长'.repeat(36)],
  ])('a fresh name for %s is valid and free', (wanted, taken, name) => {
    expect(freshName(wanted, taken)).toBe(name);
  });
});

describe('an edit', () => {
  test('renaming a loop rewires its edges and keeps its body, whatever the name', () => {
    const renamed = renameNodes(GRAPH, new Map([['each', 'constructor']]));
    expect(findNode(renamed, 'count')).toMatchObject({
      loop: 'constructor',
      from: { file: 'constructor.item' },
    });
    expect(checked(renamed).flaws).toEqual([]);
    expect(
      tidy(renamed, {})
        .flatMap(({ at }) => at)
        .every(Number.isFinite),
    ).toBe(true);
  });

  test('removing a loop takes its body and its edges', () => {
    expect(nest(removeNodes(GRAPH, ['each']))).toEqual({
      find: NODES.find,
      all: { type: 'output', at: [900, 0] },
    });
  });

  test('an input takes several sources, each once, and one that is exchanged keeps its place', () => {
    const wire = (source: string) => ({ source, target: 'all', port: 'value' });
    const joined = connect(connect(GRAPH, wire('find.files')), wire('find.files'));
    const exchanged = reconnect(joined, wireId(wire('each.results')), wire('each.last'));
    expect(findNode(exchanged, 'all').from).toEqual({ value: ['each.last', 'find.files'] });
    expect(findNode(disconnect(exchanged, [wireId(wire('each.last'))]), 'all').from).toEqual({
      value: 'find.files',
    });
  });

  test("a port's edges follow its name, and go with it", () => {
    expect(findNode(movePort(GRAPH, 'count', 'output', 'stdout', 'out'), 'each').from.result).toBe(
      'count.out',
    );
    expect(findNode(movePort(GRAPH, 'count', 'input', 'file'), 'count').from).toBeUndefined();
  });

  test('an edge into a port that has gone is still drawn', () => {
    const graph = setValue(GRAPH, 'count', 'args', undefined);
    const { inputs } = portsOf(graph, findNode(graph, 'count'), checked(graph).shapes);
    expect(inputs.map(({ name }) => name)).toEqual(['program', 'when', 'file']);
  });

  test('a node is dragged into a loop and out of it, and a loop never into itself', () => {
    const drop = (id: string, at: [number, number]) =>
      findNode(dropNodes(GRAPH, shapes, new Map([[id, at]])), id);
    expect(drop('find', [310, 100])).toMatchObject({ loop: 'each', at: [BODY[0], 100] });
    expect(drop('count', [130, 500])).toMatchObject({ loop: undefined, at: [430, 500] });
    expect(drop('each', [310, 10])).toMatchObject({ loop: undefined, at: [310, 10] });
  });

  test('a node that is added with no pointer covers no other', () => {
    expect(freeCorner(GRAPH, shapes, undefined, [10, 10])[1]).toBeGreaterThan(
      sizeOf(GRAPH, GRAPH[0], shapes)[1],
    );
  });

  test('what is pasted keeps clear of a node that only its far end would cover', () => {
    const wide = flatten({ a: { type: 'input', at: [50, 50] }, b: { type: 'input', at: [650, 450] } });
    const there = flatten({ c: { type: 'input', at: [600, 400] } });
    expect(extentOf(wide, {})).toEqual([800, 478]);
    expect(freeCorner(there, {}, undefined, [0, 0], extentOf(wide, {}))).toEqual([0, 502]);
  });

  test('a copy has fresh names and its inner edges, and none to what was not copied', () => {
    const { graph, ids } = pasteNodes(GRAPH, copyNodes(GRAPH, ['each', 'count', 'all']), undefined, [0, 400]);
    expect(ids).toEqual(['each2', 'all2']);
    expect(graph.slice(GRAPH.length).map(({ id, loop, from, at }) => [id, loop, from, at])).toEqual([
      ['each2', undefined, { result: 'count2.stdout' }, [0, 400]],
      ['count2', 'each2', { file: 'each2.item' }, [130, 70]],
      ['all2', undefined, { value: 'each2.results' }, [600, 400]],
    ]);
  });
});

test('a layout runs from left to right, with each body inside its loop, nested or not', () => {
  const written = flatten({
    last: { type: 'output', from: { value: 'outer.last' } },
    outer: {
      type: 'loop',
      nodes: {
        after: { type: 'condition', from: { value: 'inner.last' } },
        inner: { type: 'loop', nodes: { deep: { type: 'condition', from: { value: 'first.value' } } } },
      },
    },
    first: { type: 'input' },
  });
  const { shapes: known } = checked(written);
  const graph = tidy(written, known);
  const left = (id: string) => cornerOf(graph, findNode(graph, id))[0];
  const right = (id: string) => left(id) + sizeOf(graph, findNode(graph, id), known)[0];

  const order = [
    right('first'),
    left('outer'),
    left('inner'),
    left('deep'),
    right('deep'),
    right('inner'),
    left('after'),
    right('after'),
    right('outer'),
    left('last'),
  ];
  expect(order).toEqual([...new Set(order)].sort((a, b) => a - b));
});

test('a burst of typing is one step, and a pause, another field or an undo ends it', () => {
  let history = startHistory('');
  for (const [text, kind, time] of [
    ['a', 'x', 0],
    ['ab', 'x', 200],
    ['abc', 'x', 5000],
    ['abcd', 'y', 5100],
  ] as const)
    history = record(history, text, { kind, time });
  expect(history.past).toEqual(['', 'ab', 'abc']);

  expect(redo(undo(history)).present).toBe('abcd');
  expect(record(undo(history), 'z', { kind: 'y', time: 5200 })).toMatchObject({
    past: ['', 'ab', 'abc'],
    future: [],
  });
});

test.each([
  ['12', 'text', '12'],
  ['12', 'any', 12],
  ['"12"', 'any', '12'],
  ['hello', 'any', 'hello'],
  ['[1,', 'list', '[1,'],
  ['7361234567890123456', 'any', '7361234567890123456'],
  ['', 'number', undefined],
] as const)('%s typed for a %s is kept and shown as it was meant', (text, type, value) => {
  expect(valueFrom(text, type)).toEqual(value);
  expect(textFor(value, type)).toBe(text);
});
