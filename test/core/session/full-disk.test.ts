import { execFileSync, spawnSync } from 'node:child_process';
import { linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { eventually, openWindow, refusalOf, startEngine } from '../../support/engine';

const canLimit = spawnSync('prlimit', ['--version']).status === 0;
if (!canLimit) console.warn('SKIPPED: the full-disk tests need prlimit, from util-linux.');

/** Each test file has a process of its own. Past this size, the kernel really fails that process's writes. */
function limitFileSize(bytes: number | 'unlimited') {
  execFileSync('prlimit', ['--pid', String(process.pid), `--fsize=${bytes}:`]);
}

describe.skipIf(!canLimit)('on a full disk', () => {
  afterEach(() => limitFileSize('unlimited'));

  test.each([0, 100, 1000])(
    'a first message is refused and leaves no session, with room for %i bytes',
    async (room) => {
      const { engine, session, home, project } = await startEngine();
      const window = await openWindow(engine);
      limitFileSize(room);

      const start = window.send('session.start', { text: 'x'.repeat(2000), workspace: project });
      expect(await refusalOf(start)).toMatchObject({ key: 'error.diskFull' });
      expect(readdirSync(join(home, 'sessions'))).toEqual([session.id]);
    },
  );

  test('a turn fails with the remedy, runs nothing unrecorded, and goes on once there is room', async () => {
    const { engine, ask, session, server, project, events } = await startEngine({ mode: 'bypass' });
    const frame = await (await openWindow(engine)).view('session', session.id);
    server.play(() => {
      limitFileSize(statSync(session.log.path).size + 20);
      return { calls: [{ name: 'write_file', args: { file_path: 'new.txt', content: 'x' } }] };
    });

    expect(await ask('Write')).toMatchObject({
      outcome: 'failed',
      problem: { message: { key: 'error.diskFull' } },
    });
    await eventually(() => expect(frame().status).toBe('failed'));
    expect(readdirSync(project)).toEqual([]);

    limitFileSize('unlimited');
    server.play({ text: 'Back.' });
    expect(await ask()).toEqual({ outcome: 'answered' });
    expect(events('turn.ended').map((event) => event.outcome)).toEqual(['failed', 'answered']);
    expect(session.log.progress.damagedLines).toBe(0);
  });

  test.each([false, true])(
    'a file that cannot grow keeps its old bytes (hard-linked: %s)',
    async (isLinked) => {
      const before = `start\n${'filler\n'.repeat(20_000)}`;
      const { call, project, root } = await startEngine({ mode: 'edits', files: { 'big.txt': before } });
      if (isLinked) linkSync(join(project, 'big.txt'), join(root, 'other-name'));
      limitFileSize(before.length + 5);

      const result = await call('edit_file', {
        file_path: 'big.txt',
        old_string: 'start',
        new_string: 'x'.repeat(99),
      });
      expect(result.output).toContain('The disk is full');
      expect(readFileSync(join(project, 'big.txt'), 'utf8')).toBe(before);
      expect(readdirSync(project)).toEqual(['big.txt']);
    },
  );
});
