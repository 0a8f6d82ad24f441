import { chmodSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { openFile, openInEditor } from '../../../src-main/desktop/open-files';
import { eventually, refusalOf, startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

test('documents are opened, and whatever could run is only shown in its folder', async () => {
  const names = [
    'report.PDF',
    'notes.md',
    'run.sh',
    'a.pdf.exe',
    'page.html',
    'app.desktop',
    'Makefile',
    'x.txt',
  ];
  const { project } = await startEngine({ files: Object.fromEntries(names.map((name) => [name, ''])) });
  chmodSync(join(project, 'x.txt'), 0o755);

  const [opened, shown] = [[], []];
  const shell = {
    openPath: async (path) => (opened.push(basename(path)), ''),
    showItemInFolder: (path) => void shown.push(basename(path)),
  };
  for (const name of names) await openFile(shell, join(project, name));
  expect([opened, shown]).toEqual([names.slice(0, 2), names.slice(2)]);
});

test('a detected editor gets the file and line as one argument and no key, and a missing one is named', async () => {
  const { engine, env, root, home } = await startEngine();
  writeFiles(root, { 'bin/code': `#!/bin/sh\nprintf '%s\\n' "$@" "key=$CAIRN_API_KEY" >${root}/args\n` });
  chmodSync(join(root, 'bin/code'), 0o755);

  const path = join(root, 'a b; $HOME {line}.txt');
  await openInEditor({ ...engine, env: { ...env, PATH: join(root, 'bin') } }, path, 7);
  await eventually(() => expect(readFileSync(join(root, 'args'), 'utf8')).toBe(`--goto\n${path}:7\nkey=\n`));

  writeFiles(home, { 'config.yaml': 'editor: no-such-editor\n' });
  expect((await refusalOf(openInEditor(engine, path, 1))).key).toBe('open.editorFailed');
});
