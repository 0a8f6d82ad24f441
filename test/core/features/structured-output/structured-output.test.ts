import { expect, test } from 'vitest';
import { compileSchema } from '../../../../core/tools/output-schema';
import { refusalOf, startEngine, type Options } from '../../../support/engine';
import { PROTOCOLS } from '../../../support/model-server';

const ITEM = {
  type: 'object',
  properties: { name: { type: 'string' } },
  required: ['name'],
  additionalProperties: false,
};
const SCHEMA = { type: 'object', properties: { items: { type: 'array', items: ITEM } }, required: ['items'] };
const GOOD = { items: [{ name: '茶' }] };

const give = (args: object) => ({
  calls: [{ name: 'use_tool', args: { name: 'structured_output', arguments: args } }],
});

async function run(schema: object, options: Options) {
  const started = await startEngine(options);
  const outputSchema = await compileSchema(schema, 'test');
  const { ended } = await started.engine.turns.start(started.session, 'Go', [], { outputSchema });
  return { ...started, end: await ended };
}

test.each(PROTOCOLS)(
  'over %s, faults come back by path, a fit ends the turn, and the next is in words',
  async (protocol) => {
    const { end, server, ask, events } = await run(SCHEMA, {
      protocol,
      config: 'maxSteps: 2',
      replies: [give({ items: [{ name: 1 }, { size: 2 }] }), give(GOOD), give(GOOD), { text: 'Hi.' }],
    });

    expect(end).toEqual({ outcome: 'answered', output: JSON.stringify(GOOD) });
    expect(events('context.note')[0].text).toContain(JSON.stringify(SCHEMA));
    for (const path of ['$.items[0].name: must be string', '$.items[1].name', '$.items[1].size'])
      expect(server.requests[1].results[0]).toContain(path);

    expect(await ask('Hello')).toEqual({ outcome: 'answered' });
    expect(events('context.note')[1].text).toContain('Answer in words');
    expect(events('call.finished').at(-1).output).toContain('no tool named');
  },
);

test.each([
  [{ type: 'array', items: { type: 'integer' } }, give({ value: [1, 2] }), '[1,2]'],
  [{ type: ['string', 'null'] }, give({ value: null }), 'null'],
  [{ type: 'object', required: ['value'] }, give({ value: 1 }), '{"value":1}'],
  [{ anyOf: [ITEM] }, give({ name: 'a' }), '{"name":"a"}'],
  [ITEM, { text: '```json\n{ "name": "a" }\n```' }, '{"name":"a"}'],
])('an answer to %j is taken', async (schema, reply, output) => {
  expect((await run(schema, { replies: [reply] })).end).toEqual({ outcome: 'answered', output });
});

test('a reply in words gets three reminders, and then the turn fails', async () => {
  const { end, server } = await run(SCHEMA, { replies: () => ({ text: 'Tea.' }) });

  expect(end).toMatchObject({ outcome: 'failed', problem: { message: { key: 'output.neverGiven' } } });
  expect(server.requests).toHaveLength(4);
});

test('the fifth value that does not fit fails the turn', async () => {
  const { end } = await run(SCHEMA, { replies: [1, 2, 3, 4, 5].map((items) => give({ items })) });
  expect(end.problem.message).toEqual({
    key: 'output.neverFitted',
    values: { count: 5, detail: '$.items: must be array' },
  });
});

test.each([
  [{ $schema: 'http://json-schema.org/draft-04/schema#', id: 'a', type: 'string' }, 'a', 1],
  [
    { $schema: 'http://json-schema.org/draft-07/schema#', definitions: { a: ITEM }, $ref: '#/definitions/a' },
    { name: '' },
    {},
  ],
  [{ items: [{ type: 'string' }] }, ['a', 1], [1]],
  [{ prefixItems: [{ type: 'string' }] }, ['a', 1], [1]],
  [{ type: 'string', format: 'date', $async: true }, '2025-02-28', '2025-02-30'],
  [{ type: 'string', pattern: '^\\d+\\-\\d+$' }, '1-2', '12'],
])('the schema %j tells %j from %j', async (schema, good, bad) => {
  const { faultsOf } = await compileSchema(schema, 'test');
  expect([faultsOf(good).length, faultsOf(bad).length]).toEqual([0, 1]);
});

test.each([
  [[], 'schema.notSchema'],
  [{ name: 'string' }, 'schema.notSchema'],
  [{ type: 'text' }, 'schema.invalid'],
  [{ $ref: 'other.json' }, 'schema.invalid'],
  [{ pattern: '(' }, 'schema.invalid'],
  [{ const: 'x'.repeat(50_000) }, 'schema.tooLong'],
])('unusable schema %# is refused', async (schema, key) => {
  expect(await refusalOf(compileSchema(schema, 'test'))).toMatchObject({ key });
});

test('a turn that the guards have stopped is not reminded of a call that it may not make', async () => {
  const look = { calls: [{ name: 'list_directory' }] };
  const { end } = await run(SCHEMA, { replies: [look, look, look, look, look, { text: 'Stuck.' }] });
  expect(end.outcome).toBe('limit');
});
