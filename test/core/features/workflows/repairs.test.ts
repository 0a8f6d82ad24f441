import { existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { refusalOf, until } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';
import { output, sh, startFlow, tool } from '../../../support/workflows';

/** Fails until there is a file named `fixed`. */
const gate = (when: string) => ({
  type: 'program',
  with: { program: 'ls', args: ['fixed'] },
  from: { when },
});
const send = (from: object) => sh('echo "$1" >> sent', ['{{text}}'], { from });
const read = tool('read_file', { file_path: 'essay.md' });
const SHOW = "process.stdout.write(require('fs').readFileSync('essay.md'))";

/** A run that has failed. With no `answers`, nobody can be asked. */
async function failedRun(nodes: object, { answers, ...options }: any = {}) {
  const asked: string[] = [];
  const ask = async ({ text, options: offered }) => {
    const wanted = answers[asked.push(text) - 1];
    return { chosen: [offered.findIndex((option: string) => option.includes(wanted))] };
  };
  const flow = await startFlow(nodes, {
    files: { 'essay.md': 'old', 'show.cjs': SHOW },
    host: answers && { ask },
    ...options,
  });
  const { id, status } = await flow.run();
  expect(status).toBe('failed');

  // The disk's clock lags by some milliseconds, and would date a repair to within the call that failed.
  const awaitDiskClock = async () => {
    const failedAt = Date.now();
    await until(
      () => (writeFiles(flow.root, { clock: '' }), statSync(join(flow.root, 'clock')).ctimeMs > failedAt + 1),
    );
  };
  await awaitDiskClock();

  return {
    ...flow,
    id,
    asked,
    awaitDiskClock,
    textOf: (name: string) => readFileSync(join(flow.project, name), 'utf8').trim().replaceAll('\n', ','),
    /** As some editors save: it cannot be told from a file that is new. */
    replace: (text: string) => {
      writeFiles(flow.project, { saved: text });
      renameSync(join(flow.project, 'saved'), join(flow.project, 'essay.md'));
    },
    repair: (files = {}, corrections = {}) => {
      writeFiles(flow.project, { ...(!existsSync(join(flow.project, 'fixed')) && { fixed: '' }), ...files });
      return flow.resume(id, corrections);
    },
  };
}

describe('resuming after a repair', () => {
  const save = (source: string) =>
    tool('write_file', { file_path: 'essay.md', content: '{{text}}!' }, { text: source, when: 'gate.ok' });

  it.each([
    ['a tool', read, 'read.text'],
    ['a read-only program', { type: 'program', with: { program: 'cat', args: ['essay.md'] } }, 'read.stdout'],
  ])('reads again what %s read, with no question', async (_, node, source) => {
    const { repair, textOf } = await failedRun({ read: node, gate: gate(source), save: save(source) });
    expect((await repair({ 'essay.md': 'new' })).status).toBe('done');
    expect(textOf('essay.md')).toBe('new!');
  });

  it('asks about an edited file that neither of two programs names, and writes from the new text', async () => {
    const { repair, textOf, asked } = await failedRun(
      {
        read: { type: 'program', with: { program: process.execPath, args: ['show.cjs'] } },
        gate: gate('read.ok'),
        save: sh('printf %s! "$1" | tee ess*', ['{{text}}'], {
          from: { text: 'read.stdout', when: 'gate.ok' },
        }),
      },
      { answers: ['again'] },
    );
    expect((await repair({ 'essay.md': 'new' })).status).toBe('done');
    expect([textOf('essay.md'), asked]).toEqual([
      'new!',
      [expect.stringContaining('essay.md has changed since')],
    ]);
  });

  it('does not write a kept result over a file that was put in the place of the old one', async () => {
    const { repair, textOf, replace } = await failedRun({
      read: { type: 'program', with: { program: process.execPath, args: ['show.cjs'] } },
      gate: gate('read.ok'),
      save: save('read.stdout'),
    });
    replace('new');

    expect((await repair()).why).toContain('essay.md was edited after “read” ran');
    expect(textOf('essay.md')).toBe('new');
  });

  it.each([
    ['names', sh('touch ran; cat "$1"', ['essay.md']), 'essay.md, which it used, has changed'],
    [
      'does not name',
      { type: 'program', with: { program: process.execPath, args: ['show.cjs'] } },
      'essay.md has changed since, and its program may have read that',
    ],
  ])('does not write what another program gave over a file that it %s', async (_, node, why) => {
    const { repair, textOf } = await failedRun({
      read: node,
      gate: gate('read.ok'),
      save: save('read.stdout'),
    });
    expect((await repair({ 'essay.md': 'new' })).why).toContain(why);
    expect(textOf('essay.md')).toBe('new');

    expect((await repair({}, { from: 'read' })).status).toBe('done');
    expect(textOf('essay.md')).toBe('new!');
  });

  it('does not let a command do that either, but lets it replace what its own failed attempt wrote', async () => {
    const { repair, textOf, replace, awaitDiskClock } = await failedRun({
      read: { type: 'program', with: { program: process.execPath, args: ['show.cjs'] } },
      save: sh('sleep 0.02; echo {{text}}! > essay.md; ls passes', [], { from: { text: 'read.stdout' } }),
    });
    expect((await repair()).why).toContain('exit status');
    await awaitDiskClock();
    replace('new');
    expect((await repair({ passes: '' })).why).toContain('was edited after “read” ran');
    expect(textOf('essay.md')).toBe('new');
  });

  it('asks an agent again whose file was repaired', async () => {
    const replies = ({ results }) =>
      results.length === 0
        ? { calls: [{ name: 'read_file', args: { file_path: 'essay.md' } }] }
        : { text: JSON.stringify(results).includes('mended') ? 'mended' : 'old' };
    const nodes = {
      read: { type: 'agent', with: { prompt: 'Read it' } },
      gate: gate('read.text'),
      save: save('read.text'),
    };
    const { repair, textOf, asked } = await failedRun(nodes, { replies, answers: ['again'] });

    await repair({ 'essay.md': 'mended' });
    expect([textOf('essay.md'), asked]).toEqual(['mended!', [expect.stringContaining('essay.md')]]);
  });

  it('does not feed a run its own output', async () => {
    const write = tool('write_file', { file_path: 'essay.md', content: '{{text}}!' }, { text: 'read.text' });
    const { repair, textOf } = await failedRun({ read, write, gate: gate('write.text') });
    expect((await repair()).status).toBe('done');
    expect(textOf('essay.md')).toBe('old!');
  });

  const sending = { read, send: send({ text: 'read.text' }), gate: gate('send.ok') };

  it.each([
    [undefined, 'failed', 'old'],
    [['Stop'], 'failed', 'old'],
    [['earlier'], 'done', 'old'],
    [['again'], 'done', 'old,new'],
  ])('repeats a finished change only if told to: %j', async (answers, status, sent) => {
    const { repair, textOf } = await failedRun(sending, { answers });
    const run = await repair({ 'essay.md': 'new' });
    expect([run.status, textOf('sent')]).toEqual([status, sent]);
    expect(String(run.why).includes('was not repeated')).toBe(status === 'failed');
  });

  it('does not ask again about a result that was kept', async () => {
    const { repair, asked } = await failedRun(sending, { answers: ['earlier'] });
    await repair({ 'essay.md': 'new' });
    const { send: kept } = (await repair()).nodes;
    expect(kept).toMatchObject({ reused: 1, rounds: [{ inputs: { text: 'old' } }] });
    expect(asked).toHaveLength(1);
  });

  it('remembers from turn to turn that a change before a node was repeated', async () => {
    const nodes = {
      ...sending,
      tell: sh('echo told >> sent', [], { from: { when: 'send.ok' } }),
      gate: gate('tell.ok'),
    };
    const { repair, textOf } = await failedRun(nodes, { answers: ['again', 'Stop', 'again'] });
    await repair({ 'essay.md': 'new' });
    expect((await repair()).status).toBe('done');
    expect(textOf('sent')).toBe('old,told,new,told');
  });

  it('runs from a node, and asks about the changes after it', async () => {
    const { engine, id, repair, textOf, asked } = await failedRun(sending, { answers: ['again'] });
    await repair({}, { from: 'read' });
    expect([textOf('sent'), asked.length]).toEqual(['old,old', 1]);
    expect((await refusalOf(engine.call('workflow.resume', { id, from: 'none' }))).key).toBe(
      'workflow.noSuchNode',
    );
  });

  const looping = (loop: string, body: string) => ({
    read,
    [loop]: {
      type: 'loop',
      from: { items: 'read.json', result: `${body}.ok` },
      nodes: { [body]: sh('[ "$1" != bad ] && echo "$1" >> sent', ['{{item}}']) },
    },
    all: output(`${loop}.results`),
  });
  const files = { 'essay.md': '["a", "b", "bad"]' };

  it('follows items that have moved, and nodes that were renamed', async () => {
    const { repair, rewrite, textOf } = await failedRun(looping('each', 'send'), { files });
    rewrite(looping('every', 'post'));
    expect((await repair({ 'essay.md': '["b", "bad", "a"]' })).why).toContain('exit status');

    const { status, nodes } = await repair({ 'essay.md': '["c", "d", "b", "a"]' });
    expect([status, textOf('sent')]).toEqual(['done', 'a,b,c,d']);
    expect(nodes.post).toMatchObject({ done: 4, reused: 2 });
  });

  it('asks about finished items that were corrected, once for all if told so', async () => {
    const { repair, textOf, asked } = await failedRun(looping('each', 'send'), {
      files,
      answers: ['remaining'],
    });
    await repair({ 'essay.md': '["A", "B", "c"]' });
    expect([textOf('sent'), asked]).toEqual([
      'a,b,A,B,c',
      [expect.stringContaining('in round 1, whose item is now “A”')],
    ]);
  });
});
