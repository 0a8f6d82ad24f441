import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callWrite } from '../../../support/cli';
import { until } from '../../../support/engine';
import { makeRepository } from '../../../support/git';
import { missingPrograms } from '../../../support/programs';
import { makeScratch, writeFiles } from '../../../support/scratch';
import { firstMessageOf } from '../../../support/subagents';
import { startFlow } from '../../../support/workflows';

describe('the samples', () => {
  it('review-changes reviews each changed or new file, and merges what was found, with no approval', async () => {
    const replies = (request) => {
      const prompt = firstMessageOf(request);
      if (prompt.startsWith('Merge')) return { text: prompt.slice(prompt.indexOf('- ')).trim() };
      const findings = prompt.includes('fine.js') ? [] : ['line 1: wrong'];
      return { calls: [{ name: 'structured_output', args: { findings } }] };
    };
    const flow = await startFlow(
      {},
      { mode: 'normal', replies, files: { 'a b.js': '1', 'fine.js': '1', 'same.js': '1', 'gone.js': '1' } },
    );
    makeRepository(flow.project);
    expect((await flow.run({}, 'review-changes')).values).toEqual({ report: 'No file has changed.' });

    writeFiles(flow.project, { 'a b.js': '2', 'fine.js': '2', '新.js': '2' });
    rmSync(join(flow.project, 'gone.js'));
    expect((await flow.run({}, 'review-changes')).values).toEqual({
      report: '- a b.js: line 1: wrong\n- 新.js: line 1: wrong',
    });
    expect(flow.server.requests).toHaveLength(4);
  });

  it.each([
    { needed: 0, fixes: 0, status: 'done' },
    { needed: 1, fixes: 1, status: 'done' },
    { needed: 3, fixes: 3, status: 'done' },
    { needed: 4, fixes: 3, status: 'failed' },
  ])(
    'fix-tests makes $fixes fixes where $needed are needed, and is $status',
    async ({ needed, fixes, status }) => {
      let made = 0;
      const replies = (request) =>
        request.results.length === 0 && firstMessageOf(request).includes(`missing fix${needed}`)
          ? callWrite(`fix${++made}`)
          : { text: 'Fixed.' };
      const files = {
        fix0: '',
        'test.sh': `[ -e fix${needed} ] || { echo missing fix${needed} >&2; exit 1; }`,
      };
      const flow = await startFlow({}, { replies, files });

      const run = await flow.run({ program: 'sh', arguments: '["test.sh"]' }, 'fix-tests');
      expect([run.status, made, run.values?.passing]).toEqual([
        status,
        fixes,
        status === 'done' || undefined,
      ]);
    },
  );

  it.skipIf(missingPrograms('ffmpeg'))(
    'trim-videos trims videos of any name, and leaves the originals',
    async () => {
      const flow = await startFlow({});
      const film = (seconds: number) => {
        const path = join(flow.home, `${seconds}.mp4`);
        execFileSync('ffmpeg', [
          '-v',
          'error',
          '-f',
          'lavfi',
          '-i',
          `testsrc=d=${seconds}:s=32x32:r=10`,
          path,
        ]);
        return readFileSync(path);
      };
      const video = film(4);
      const names = [`-it's "a" $(touch made).mp4`, 'take:2 假期.MOV'];
      const files = {
        'short.mp4': film(1),
        'broken.mp4': 'no video',
        'notes.txt': '',
        'deeper/other.mp4': video,
      };
      writeFiles(flow.project, { ...Object.fromEntries(names.map((name) => [name, video])), ...files });
      const before = readdirSync(flow.project);

      const { values } = await flow.run({ start: '0.5', end: '1' }, 'trim-videos');
      const made = readdirSync(flow.project).filter((name) => !before.includes(name));

      expect(made).toEqual([`-it's "a" $(touch made).trimmed.mp4`, 'take:2 假期.trimmed.MOV']);
      expect(readdirSync(join(flow.project, 'deeper'))).toEqual(['other.mp4']);
      expect(values.report).toContain('short.mp4 is too short');
      expect(values.report).toContain('broken.mp4 cannot be read as a video');
      for (const name of names) expect(readFileSync(join(flow.project, name)).equals(video)).toBe(true);
      for (const name of made) {
        const probe = [
          '-v',
          'error',
          '-show_entries',
          'format=duration',
          '-of',
          'csv=p=0',
          join(flow.project, name),
        ];
        expect(Number(execFileSync('ffprobe', probe, { encoding: 'utf8' }))).toBeCloseTo(2.5, 1);
      }

      expect((await flow.run({}, 'trim-videos')).values.report).toContain(
        'take:2 假期.trimmed.MOV exists already',
      );
    },
  );

  it.skipIf(process.platform === 'win32')(
    'trim-videos never takes a half-written video for a finished one',
    async () => {
      const bin = makeScratch().project;
      const script = (body: string) => `#!/bin/sh\n${body}\n`;
      const ffmpeg =
        'for last; do :; done; out=${last#file:}; printf half > "$out"; [ -e go ] || exec sleep 60; printf whole > "$out"';
      writeFileSync(join(bin, 'ffprobe'), script('echo 5'), { mode: 0o755 });
      writeFileSync(join(bin, 'ffmpeg'), script(ffmpeg), { mode: 0o755 });
      const flow = await startFlow(
        {},
        { files: { 'a.mp4': '' }, host: { env: { PATH: `${bin}:${process.env.PATH}` } } },
      );
      const videos = () => readdirSync(flow.project).filter((name) => name.endsWith('.mp4'));

      const id = await flow.start({}, 'trim-videos');
      await until(() => videos().length === 2);
      await flow.engine.call('session.stop', { id });
      expect((await flow.ending(id)).status).toBe('stopped');

      writeFiles(flow.project, { go: '' });
      expect((await flow.run({}, 'trim-videos')).values).toEqual({ report: 'a.trimmed.mp4: 3 s' });
      expect(videos()).toEqual(['a.mp4', 'a.trimmed.mp4']);
      expect(readFileSync(join(flow.project, 'a.trimmed.mp4'), 'utf8')).toBe('whole');
    },
  );
});
