import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { eventually, latch, openWindow, refusalOf, testTool, until } from '../../../support/engine';
import { output, sh, startFlow } from '../../../support/workflows';

const code = (body: string, outputs: object, from: Record<string, string> = {}, more = {}) => ({
  type: 'code',
  with: {
    code: body,
    outputs,
    inputs: Object.fromEntries(Object.keys(from).map((name) => [name, 'any'])),
    ...more,
  },
  from,
});

const list = (items: unknown[]) => ({ type: 'input', with: { kind: 'list', default: items } });

describe('a run', () => {
  it('searches, loops, computes and writes with no model set up, and can be rewound', async () => {
    const flow = await startFlow(
      {
        pattern: { type: 'input' },
        find: { type: 'search', from: { pattern: 'pattern.value' } },
        each: {
          type: 'loop',
          with: { parallel: 2 },
          from: { items: 'find.files', result: 'shout.path' },
          nodes: {
            read: { type: 'tool', tool: 'read_file', from: { file_path: 'each.item' } },
            shout: code(
              'return {path: file + ".up", loud: text.toUpperCase()}',
              { path: 'text', loud: 'text' },
              { file: 'each.item', text: 'read.text' },
            ),
            write: {
              type: 'tool',
              tool: 'write_file',
              from: { file_path: 'shout.path', content: 'shout.loud' },
            },
          },
        },
        made: output('each.results'),
      },
      {
        mode: 'edits',
        config: 'permissions: {deny: ["Read(denied.txt)"]}',
        files: {
          'b.txt': 'two\n',
          '-a.txt': 'one\n',
          'ignored.txt': '',
          'denied.txt': '',
          '.gitignore': 'ignored.txt',
        },
        host: { env: { CAIRN_BASE_URL: '', CAIRN_API_KEY: '', CAIRN_MODEL: '' } },
      },
    );
    const run = await flow.run({ pattern: '*.txt' });

    expect(run.error).toBeUndefined();
    expect(run.values).toEqual({ made: ['./-a.txt.up', 'b.txt.up'] });
    expect(readFileSync(join(flow.project, 'b.txt.up'), 'utf8')).toBe('TWO\n');
    expect(run.nodes.each).toMatchObject({ status: 'done', done: 2, total: 2 });
    expect(run.nodes.read.rounds[1]).toMatchObject({
      rounds: [1],
      inputs: { file_path: 'b.txt' },
      outputs: { text: 'two\n' },
    });
    expect((await flow.engine.call('session.get', { id: run.id })).answer).toContain('b.txt.up');

    await flow.engine.call('session.rewind', { id: run.id, turn: 1 });
    expect(existsSync(join(flow.project, 'b.txt.up'))).toBe(false);
  });

  it('is refused, and leaves no session, for a flaw or a wrong input', async () => {
    const flow = await startFlow({
      count: { type: 'input', with: { kind: 'number' } },
      out: output('count.value'),
    });
    const refusal = async (inputs: object) => (await refusalOf(flow.start(inputs)))?.key;

    expect(await refusal({})).toBe('workflow.needsInput');
    expect(await refusal({ count: 'many' })).toBe('workflow.badInput');
    expect(await refusal({ count: '' })).toBe('workflow.badInput');
    expect(await refusal({ count: 1, other: 1 })).toBe('workflow.noSuchInput');

    flow.rewrite({ touch: sh('touch ran'), each: { type: 'loop', with: { times: 2, parallel: 99 } } });
    expect((await refusalOf(flow.start())).values.detail).toContain(
      'each: “parallel” must be a whole number from 1 to 8',
    );
    flow.rewrite({
      each: { type: 'loop', with: { times: 2 }, from: { result: 'after.yes' } },
      after: { type: 'condition', from: { value: 'each.last' } },
    });
    expect((await refusalOf(flow.start())).values.detail).toContain('waits for itself');
    expect(await flow.engine.sessions.list()).toEqual([flow.session]);
  });

  it('converts inputs that are given as text', async () => {
    const given = { number: '2.5', boolean: 'False', list: '[1]', object: '{"a":1}', text: '7' };
    const nodes = Object.keys(given).flatMap((kind) => [
      [kind, { type: 'input', with: { kind } }],
      [`as_${kind}`, output(`${kind}.value`)],
    ]);
    const { values } = await (await startFlow(Object.fromEntries(nodes))).run(given);
    expect(values).toEqual({
      as_number: 2.5,
      as_boolean: false,
      as_list: [1],
      as_object: { a: 1 },
      as_text: '7',
    });
  });

  it('skips all of the branch that is not taken, and joins on the source that is left', async () => {
    const flow = await startFlow({
      size: { type: 'input', with: { kind: 'number' } },
      big: { type: 'condition', with: { test: 'greater', other: 10 }, from: { value: 'size.value' } },
      large: sh('printf large', [], { from: { when: 'big.yes' } }),
      later: {
        type: 'loop',
        with: { times: 1 },
        from: { when: 'large.ok' },
        nodes: { inner: sh('touch ran') },
      },
      small: sh('printf small', [], { from: { when: 'big.no' } }),
      word: output(['large.stdout', 'small.stdout']),
    });
    const { values, nodes } = await flow.run({ size: 3 });

    expect(values).toEqual({ word: 'small' });
    expect([nodes.large, nodes.later, nodes.inner].map(({ status }) => status)).toEqual([
      'skipped',
      'skipped',
      'skipped',
    ]);
    expect(existsSync(join(flow.project, 'ran'))).toBe(false);
    expect((await flow.run({ size: 30 })).values).toEqual({ word: 'large' });
  });

  it('fails a node that gets a value of the wrong type', async () => {
    const flow = await startFlow({
      any: { type: 'input', with: { kind: 'any' } },
      each: { type: 'loop', from: { items: 'any.value' } },
    });
    const { status, nodes } = await flow.run({ any: 'words' });
    expect(status).toBe('failed');
    expect(nodes.each.rounds[0].error.values).toEqual({ name: 'items', wanted: 'list', given: 'text' });
  });

  it('gives a node the whole of an output that the log has clipped, up to its limit', async () => {
    const text = 'a line\n'.repeat(30_000);
    const flow = await startFlow(
      {
        read: { type: 'tool', tool: 'read_file', with: { file_path: 'long.txt' } },
        shell: { type: 'tool', tool: 'bash', with: { command: 'cat long.txt' } },
        cat: sh('cat long.txt'),
        a: output('read.text'),
        b: output('shell.text'),
        c: output('cat.stdout'),
      },
      { files: { 'long.txt': text } },
    );
    const { values, events } = await flow.run();

    expect([values.a === text, values.b === text.trimEnd(), values.c === text]).toEqual([true, true, true]);
    for (const event of events.filter(({ type }) => type === 'call.finished'))
      expect(event.output.length).toBeLessThan(60_000);

    flow.rewrite({ flood: sh('yes "$1"', ['y'.repeat(1000)]) });
    expect((await flow.run()).why).toContain('over 5 MB');
  });

  it('shows in the views as it goes', async () => {
    const answer = latch<any>();
    const flow = await startFlow(
      {
        ask: { type: 'ask', with: { question: 'Which?', options: ['red', 'blue'] } },
        colour: output('ask.answer'),
      },
      { host: { ask: () => answer.opened } },
    );
    const window = await openWindow(flow.engine);
    const key = JSON.stringify({ folder: flow.project, name: 'flow', owner: 'project' });
    const runs = await window.view('workflowRuns', key);
    const id = await flow.start();
    const run = await window.view('workflowRun', id);

    await eventually(() =>
      expect(run()).toMatchObject({ status: 'asking', nodes: { ask: { status: 'asking' } } }),
    );
    await eventually(() => expect(runs().runs).toMatchObject([{ id, status: 'asking' }]));
    answer.open({ chosen: [1] });
    await eventually(() =>
      expect(run()).toMatchObject({
        status: 'done',
        outputs: { colour: 'blue' },
        nodes: { ask: { done: 1 } },
      }),
    );
    await eventually(() => expect(runs().runs).toMatchObject([{ id, status: 'done' }]));

    await flow.ending(id);
    const later = await (await openWindow(await flow.another())).view('workflowRuns', key);
    expect(later().runs).toMatchObject([{ id, status: 'done' }]);
  });

  it('fails a question that nobody answers', async () => {
    const flow = await startFlow({ ask: { type: 'ask', with: { question: 'Which?' } } });
    expect((await flow.run()).why).toContain('Nobody answered');
  });
});

describe('a loop', () => {
  it('nests, hands each round the last result, and ends early', async () => {
    const flow = await startFlow({
      rows: list([1, 10]),
      outer: {
        type: 'loop',
        from: { items: 'rows.value', result: 'inner.results' },
        nodes: {
          inner: {
            type: 'loop',
            with: { times: 9, parallel: 4 },
            from: { result: 'add.sum', until: 'add.enough' },
            nodes: {
              add: code(
                'return {sum: (last ?? 0) + row, enough: index === 2}',
                { sum: 'number', enough: 'boolean' },
                { last: 'inner.previous', row: 'outer.item', index: 'inner.index' },
              ),
            },
          },
        },
      },
      sums: output('outer.results'),
    });
    expect((await flow.run()).values.sums).toEqual([
      [1, 2, 3],
      [10, 20, 30],
    ]);
  });

  it('overlaps programs up to its bound, and keeps their results in order', async () => {
    // The two of a pair wait for each other to begin, and then the first waits for the second to end.
    const line = `echo + >> trace; touch "began$1"
      until [ -e "began$(($1 ^ 1))" ]; do sleep 0.01; done
      until [ $(($1 % 2)) = 1 ] || [ -e "ran$(($1 + 1))" ]; do sleep 0.01; done
      echo - >> trace; touch "ran$1"; printf "$1"`;
    const flow = await startFlow({
      each: {
        type: 'loop',
        with: { times: 4, parallel: 2 },
        from: { result: 'work.stdout' },
        nodes: { work: sh(line, ['{{n}}'], { from: { n: 'each.index' } }) },
      },
      order: output('each.results'),
    });

    expect((await flow.run()).values.order).toEqual(['0', '1', '2', '3']);
    expect(readFileSync(join(flow.project, 'trace'), 'utf8').replaceAll('\n', '')).toBe('++--++--');
  });

  it('refuses more items than its limit, and can be stopped while it makes no calls', async () => {
    const flow = await startFlow({
      rows: list(Array.from({ length: 1001 }, () => 0)),
      each: { type: 'loop', from: { items: 'rows.value' } },
    });
    expect((await flow.run()).why).toContain('1000 at most');

    flow.rewrite({
      a: { type: 'loop', with: { times: 1000 }, nodes: { b: { type: 'loop', with: { times: 1000 } } } },
    });
    const id = await flow.start();
    await until(async () => (await flow.engine.call('workflow.state', { id })).nodes.b);
    await flow.engine.call('session.stop', { id });
    expect(await flow.ending(id)).toMatchObject({ status: 'stopped', nodes: { a: { status: 'stopped' } } });
  });
});

describe('a code node', () => {
  it('reaches nothing of the host, and is ended by each of its limits', async () => {
    const failing = {
      spins: ['for (;;);', 'node.timedOut'],
      hoards: ['const all = []; for (;;) all.push(new ArrayBuffer(1e7));', 'out of memory'],
      recurses: ['const f = () => f() + 1; f();', 'stack overflow'],
      throws: ['\nnull.x', 'line 2'],
      mistypes: ['return {n: "1"}', 'node.badOutput'],
      forgets: ['1', 'node.badOutput'],
      floods: ['return {n: "x".repeat(6e6)}', 'node.tooLarge'],
    };
    const flow = await startFlow({
      ...Object.fromEntries(
        Object.entries(failing).map(([name, [body]]) => [
          name,
          code(body, { n: 'number' }, {}, name === 'spins' ? { timeout: 1 } : {}),
        ]),
      ),
      unfit: code('return {n: [1]}', { n: { type: 'array', items: { type: 'string' } } }),
      leaves: code('globalThis.left = 1', {}),
      looks: code(
        'return {seen: [typeof process, typeof require, typeof fetch, typeof std, typeof left].join()}',
        { seen: 'text' },
      ),
    });
    const { nodes } = await flow.run();

    for (const [name, [, why]] of Object.entries(failing))
      expect([name, JSON.stringify(nodes[name].rounds[0].error)]).toEqual([
        name,
        expect.stringContaining(why),
      ]);
    expect(nodes.unfit.rounds[0].error.values.detail).toContain('$.n[0]');
    expect(nodes.looks.rounds[0].outputs.seen).toBe('undefined,undefined,undefined,undefined,undefined');
  });
});

describe('a tool node', () => {
  it('replaces a file that it has not read, as it must when it runs again', async () => {
    const write = { type: 'tool', tool: 'write_file', with: { file_path: 'report.txt', content: 'new' } };
    const flow = await startFlow({ write }, { files: { 'report.txt': 'old' } });
    await flow.run();
    expect(readFileSync(join(flow.project, 'report.txt'), 'utf8')).toBe('new');
  });

  it('gets its arguments with their types, and gives JSON as data', async () => {
    const echo = testTool('echo', {
      parameters: { type: 'object', properties: { count: { type: 'number' } } },
      run: (args) => ({ output: JSON.stringify(args) }),
    });
    const flow = await startFlow(
      { echo: { type: 'tool', tool: 'echo', with: { count: 3 } }, data: output('echo.json') },
      { host: { features: [{ tools: [echo] }] } },
    );
    expect((await flow.run()).values).toEqual({ data: { count: 3 } });
  });
});
