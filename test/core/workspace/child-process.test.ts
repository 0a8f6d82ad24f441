import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { childEnvironment } from '../../../core/workspace/child-environment';
import { runChild } from '../../../core/workspace/child-process';
import { latch, until } from '../../support/engine';
import { makeScratch } from '../../support/scratch';

test('a program is held back while its reader is busy, and nothing is lost', async () => {
  const { project, env, remove } = makeScratch();
  onTestFinished(remove);
  const busy = latch();
  let [pieces, length] = [0, 0];

  const script = 'head -c 5000000 /dev/zero & echo started >&2; wait; touch done';
  const exit = runChild('/bin/sh', ['-c', script], {
    cwd: project,
    env,
    signal: new AbortController().signal,
    onOutput(text, stream) {
      if (stream === 'stderr') return undefined;
      pieces++;
      length += text.length;
      return busy.opened;
    },
  });

  await until(() => pieces > 0);
  expect([pieces, existsSync(join(project, 'done'))]).toEqual([1, false]);
  busy.open();
  expect([(await exit).code, length]).toEqual([0, 5_000_000]);
});

test("a child gets nothing of the AppImage's or of Electron's", () => {
  const mount = '/tmp/.mount_Cairn1';
  const env = childEnvironment({
    APPDIR: mount,
    APPIMAGE: '/opt/Cairn.AppImage',
    ARGV0: 'Cairn',
    PATH: `${mount}:${mount}/usr/sbin:/usr/bin:${mount}2`,
    LD_LIBRARY_PATH: `${mount}/usr/lib:`,
    ELECTRON_RUN_AS_NODE: '1',
    CHROME_DESKTOP: 'cairn.desktop',
    XDG_CURRENT_DESKTOP: 'Unity',
    ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
    ELECTRON_MIRROR: 'https://mirror.example',
  });

  expect(env).toEqual({
    ...childEnvironment({}, []),
    PATH: `/usr/bin:${mount}2`,
    XDG_CURRENT_DESKTOP: 'GNOME',
    ELECTRON_MIRROR: 'https://mirror.example',
  });
});
