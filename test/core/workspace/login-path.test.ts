import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Shells } from '../../../core/tools/shell/shells';
import { loginPath, needsLoginPath } from '../../../core/workspace/login-path';
import { makeScratch, writeFiles } from '../../support/scratch';

const { signal } = new AbortController();

/** A home whose login shell runs `profile` and then, if it gets that far, the probe. */
function homeWith(profile: string) {
  const { project, remove } = makeScratch({
    shell: `#!/bin/sh\n${profile}\nexec /bin/sh -c "$4"`,
    '.local/bin/tool': '',
  });
  onTestFinished(remove);
  chmodSync(join(project, 'shell'), 0o755);
  return { HOME: project, SHELL: join(project, 'shell'), PATH: '/usr/bin:/bin' };
}

test('only a desktop app that was started without a terminal needs the login PATH', () => {
  expect(needsLoginPath({}, 'darwin', true)).toBe(true);
  expect(needsLoginPath({ TERM: 'xterm-256color' }, 'darwin', true)).toBe(false);
  expect(needsLoginPath({}, 'linux', false)).toBe(false);
  expect(needsLoginPath({}, 'win32', true)).toBe(false);
});

test('the login shell is asked once, whatever else its profile prints', async () => {
  const env = homeWith('echo asked >>count; printf "Welcome PATH=/no"; export PATH="/my tools:/bin"');
  const shells = new Shells(env, true);

  const paths = await Promise.all([shells.withLoginPath(env), shells.withLoginPath(env)]);
  expect(paths.map(({ PATH }) => PATH)).toEqual(['/my tools:/bin:/usr/bin', '/my tools:/bin:/usr/bin']);
  expect(readFileSync(join(env.HOME, 'count'), 'utf8')).toBe('asked\n');
});

test("a terminal's own PATH is left as it is", async () => {
  const env = { ...homeWith('export PATH=/other'), TERM: 'xterm' };
  expect(await new Shells(env).withLoginPath(env)).toEqual(env);
});

test.each(['sleep 60', 'exit 1'])(
  'a profile that does "%s" gives way to the usual folders',
  async (profile) => {
    const env = homeWith(profile);
    expect(await loginPath(env, signal, 100)).toContain(`/usr/bin:/bin:${env.HOME}/.local/bin`);
  },
);

test("without SHELL, the account's shell is asked", async () => {
  const { HOME, PATH } = homeWith('');
  for (const name of ['.profile', '.zprofile'])
    writeFiles(HOME, { [name]: 'export PATH=/from/profile:$PATH' });
  expect(await loginPath({ HOME, PATH }, signal)).toContain('/from/profile:');
});
