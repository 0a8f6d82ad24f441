import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { answerFromFolder } from '../../../core/workspace/folder-site';
import { MB, sparseFile } from '../../support/limits';
import { makeScratch, writeFiles } from '../../support/scratch';

function site(files: Record<string, string | Uint8Array>) {
  const scratch = makeScratch(files);
  onTestFinished(scratch.remove);

  const get = async (pathname: string) => {
    const answer = await answerFromFolder(scratch.project, pathname, (path) => !path.endsWith('.env'));
    return { ...answer, body: answer.body.toString() };
  };
  return { ...scratch, get };
}

test('files come with their media types, and a folder gives its index.html', async () => {
  const { get } = site({
    'index.html': 'top',
    '菜单/index.html': 'menu',
    'app.mjs': '',
    'old.html': Buffer.of(0xe9),
    'LOGO.PNG': '',
  });

  expect(await get('/')).toMatchObject({ status: 200, type: 'text/html; charset=utf-8', body: 'top' });
  expect(await get(encodeURI('/菜单'))).toMatchObject({ status: 302, location: encodeURI('./菜单/') });
  expect((await get(encodeURI('/菜单/'))).body).toBe('menu');
  expect((await get('/app.mjs')).type).toBe('text/javascript; charset=utf-8');
  expect((await get('/old.html')).type).toBe('text/html');
  expect((await get('/LOGO.PNG')).type).toBe('image/png');
  expect((await get('/gone.css')).status).toBe(404);
});

test('nothing is given from outside the folder, from git, or against the policy', async () => {
  const { get, root, project } = site({ '.env': 'KEY=1', '.git/config': '' });
  writeFiles(root, { 'outside.txt': 'mine' });
  symlinkSync(root, join(project, 'up'));
  symlinkSync('.env', join(project, 'notes.txt'));

  const refused = [
    '/../outside.txt',
    '/%2e%2e%2foutside.txt',
    '/up/outside.txt',
    '/up',
    '/notes.txt',
    '/.git/config',
  ];
  for (const pathname of refused)
    expect(await get(pathname)).toMatchObject({ status: 403, body: 'Forbidden' });
  for (const pathname of ['/%', '/a%00b']) expect((await get(pathname)).status).toBe(400);
});

test('a file over 100 MB is refused', async () => {
  const { get, project } = site({});
  sparseFile(project, 'film.mp4', 100 * MB + 1);

  expect((await get('/film.mp4')).status).toBe(413);
});
