import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { refusalOf, runTurn } from '../../../support/engine';
import { PROTOCOLS } from '../../../support/model-server';
import { writeFiles } from '../../../support/scratch';
import { output, sh, startFlow } from '../../../support/workflows';

/** Its second round fails until there is a file named `fixed`. */
const nodes = (first = 'first') => ({
  first: sh(`echo ${first} >> trace`),
  each: {
    type: 'loop',
    with: { times: 3 },
    from: { when: 'first.ok', result: 'work.stdout' },
    nodes: {
      work: sh('echo "$1" >> trace; printf "$1"; [ "$1" != 1 ] || [ -e fixed ]', ['{{n}}'], {
        from: { n: 'each.index' },
      }),
    },
  },
  all: output('each.results'),
});

async function failedRun(options = {}) {
  const flow = await startFlow(nodes(), options);
  const run = await flow.run();
  expect(run).toMatchObject({
    status: 'failed',
    nodes: { each: { status: 'failed', done: 1 }, work: { status: 'failed' } },
  });

  const trace = () => readFileSync(join(flow.project, 'trace'), 'utf8').trim().split('\n').join();
  return { ...flow, ...run, trace, fix: () => writeFiles(flow.project, { fixed: '' }) };
}

describe('resuming', () => {
  it('repeats only the round that failed, however often it takes', async () => {
    const { id, resume, fix, trace } = await failedRun();
    expect((await resume(id)).status).toBe('failed');
    fix();

    const { values, nodes: states, error } = await resume(id);
    expect([values, error]).toEqual([{ all: ['0', '1', '2'] }, undefined]);
    expect(trace()).toBe('first,0,1,1,1,2');
    expect(states.work).toMatchObject({ status: 'done', done: 3 });
  });

  it('is what Continue does, with the file as it is now', async () => {
    const { id, engine, ending, fix, trace, rewrite, server } = await failedRun({
      host: { ask: async () => ({ chosen: [0] }) },
    });
    fix();
    rewrite({ ...nodes(), all: output('each.nothing') });
    expect((await refusalOf(engine.call('session.continue', { id }))).key).toBe('workflow.flawed');

    rewrite(nodes('edited'));
    await engine.call('session.continue', { id });
    expect((await ending(id)).status).toBe('done');
    expect(trace()).toBe('first,0,1,edited,0,1,2');
    expect(server.requests).toEqual([]);
  });

  it('does again what a rewind of the files has undone', async () => {
    const { id, engine, resume, fix, trace } = await failedRun();
    await engine.call('session.rewind', { id, turn: 1, what: 'files' });
    fix();
    await resume(id);
    expect(trace()).toBe('first,0,1,2');
  });

  it.each(PROTOCOLS)(
    'leaves a session that can be talked to over %s, and resumed after that',
    async (protocol) => {
      const replies = [{ text: 'A file is missing.' }, { text: 'Yes.' }];
      const { id, engine, session, resume, fix, trace, server } = await failedRun({ protocol, replies });
      expect(await runTurn(engine, session, 'Why?')).toEqual({ outcome: 'answered' });
      expect((await engine.call('workflow.state', { id })).status).toBe('failed');

      fix();
      expect((await resume(id)).status).toBe('done');
      expect(trace()).toBe('first,0,1,1,2');
      expect(await runTurn(engine, session, 'Done?')).toEqual({ outcome: 'answered' });
      expect(server.requests.map(({ results }) => results.length)).toEqual([3, 5]);
    },
  );
});
