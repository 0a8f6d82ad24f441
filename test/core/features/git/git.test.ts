import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { placedLines } from '../../../../resources/translations/document-diff';
import { previewRewind } from '../../../../core/features/history';
import { eventually, openWindow, refusalOf, type Options } from '../../../support/engine';
import { installGh } from '../../../support/fake-gh';
import { git, makeRepository } from '../../../support/git';
import { startHistory, write } from '../../../support/history';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { workbook } from '../../../support/workbooks';

async function start(files: Options['files'] = {}, options: Options = {}) {
  const context = await startHistory(
    { 'a.txt': 'a\n', 'b.txt': 'b\n', ...files },
    { mode: 'edits', ...options },
  );
  const { engine, session, project, root } = context;
  makeRepository(project);
  const { send, view } = await openWindow(engine);
  const click = (name: string, args = {}) => send(`git.${name}`, { id: session.id, ...args });

  return {
    ...context,
    view,
    click,
    refusal: async (name: string, args = {}) => (await refusalOf(click(name, args)))?.key,
    git: (...args: string[]) => git(project, ...args),
    put: (more: Record<string, string | Uint8Array>) => writeFiles(project, more),
    script: (name: string, text: string) => {
      writeFiles(project, { [name]: `#!/bin/sh\n${text}\n` });
      chmodSync(join(project, name), 0o755);
    },
    addRemote: (path = join(root, 'remote.git')) => {
      git(root, 'init', '--bare', path);
      git(project, 'remote', 'add', 'origin', path);
      return path;
    },
  };
}

test('looking follows the disk, and runs nothing that the repository configures', async () => {
  const { view, git, put, script, project, userHome, has } = await start({
    '.gitattributes': '*.txt filter=x diff=x\n',
  });
  script('.git/spy', `touch ${project}/spied; cat`);
  for (const name of ['core.fsmonitor', 'filter.x.clean', 'diff.x.textconv', 'diff.external'])
    git('config', name, '.git/spy');
  git('config', 'filter.x.required', 'true');
  put({ 'a.txt': 'A\n', '.env': 'TOKEN=1\n', 'new/中.md': 'one\ntwo\n' });
  utimesSync(join(project, 'b.txt'), 1, 1);

  const [branch, changes, none] = await Promise.all([
    view('branch', project),
    view('gitChanges', `uncommitted/${project}`),
    view('branch', userHome),
  ]);
  expect([branch().head.name, none().head]).toEqual(['main', null]);
  expect(changes().files).toMatchObject([
    { name: '.env', kind: 'added', isSecret: true },
    { name: 'a.txt', kind: 'modified', isSecret: false, size: { added: 1, removed: 1 } },
    { name: 'new/中.md', size: { added: 2 } },
  ]);
  const diff = await view('gitChange', `uncommitted/${project}\0${join(project, 'a.txt')}`);
  expect(diff().review.diff.hunks).toEqual([{ oldStart: 1, newStart: 1, lines: ['-a', '+A'] }]);
  expect(has('spied')).toBe(false);

  put({ '.git/HEAD': 'ref: refs/heads/unborn\n' });
  await eventually(() => expect(branch().head).toMatchObject({ name: 'unborn', isDetached: false }));
});

test('a document is compared with its committed version by its cells', async () => {
  const costs = (value: number) =>
    workbook({ Costs: `<sheetData><row><c><v>${value}</v></c></row></sheetData>` });
  const { view, put, project } = await start({ 'costs.xlsx': costs(4) });
  put({ 'costs.xlsx': costs(5) });

  const change = await view('gitChange', `uncommitted/${project}\0${join(project, 'costs.xlsx')}`);
  expect(change().review.diff.hunks.flatMap(placedLines).slice(-2)).toEqual(['-Costs!A1: 4', '+Costs!A1: 5']);
});

test('a commit holds exactly the chosen files, leaves the rest of the index, and is drafted without secrets', async () => {
  const { click, refusal, git, put, project, server, session, ask } = await start(
    { 'gone.txt': 'x' },
    { host: { outlivesTurns: true } },
  );
  put({ 'b.txt': 'staged\n' });
  git('add', 'b.txt');
  put({
    'a.txt': 'changed\n',
    'b.txt': 'staged and more\n',
    '*.txt': 'star\n',
    '.env': 'PASSWORD=hunter2\n',
  });
  rmSync(join(project, 'gone.txt'));

  server.play({ text: 'Change a', usage: { input: 77 } }, { status: 401 });
  expect(await click('draft', { names: ['a.txt', '.env'] })).toBe('Change a');
  expect(JSON.stringify(server.requests[0].body)).toMatch(/added \.env.*\+changed/);
  expect(JSON.stringify(server.requests[0].body)).not.toContain('hunter2');
  expect(session.state.spend.usage.input).toBe(77);
  expect(await click('draft', { names: ['a.txt'] })).toBe('Update a.txt');

  const wanted = { names: ['a.txt', '*.txt', 'gone.txt'], message: '# Change a' };
  git('config', '--unset', 'user.email');
  expect(await refusal('commit', wanted)).toBe('git.noIdentity');
  await click('identify', { name: '李', email: 'li@example.com' });
  const hash = await click('commit', wanted);

  expect(git('show', '--name-status', '--format=%an %s')).toBe(
    '李 # Change a\n\nA\t*.txt\nM\ta.txt\nD\tgone.txt',
  );
  expect([git('status', '--short'), git('show', ':b.txt')]).toEqual(['MM b.txt\n?? .env', 'staged']);

  server.play({ text: 'Good.' });
  await ask('Now?');
  expect(JSON.stringify(server.requests[2].body.messages)).toContain(`committed these files as ${hash}`);

  put({ '.git/MERGE_HEAD': git('rev-parse', 'HEAD') });
  expect(await refusal('commit', { names: ['b.txt'], message: 'Merge' })).toBe('git.unfinished');
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  'once the agent has changed the folder, nothing that it could have written runs outside the sandbox',
  async () => {
    const { click, refusal, git, put, script, calls, userHome, has, project, addRemote } = await start();
    script('.husky/pre-commit', 'sh check.sh');
    script('.husky/commit-msg', 'echo "Checked: $(git diff --cached --name-only)" >> "$1"');
    git('config', 'core.hooksPath', '.husky');
    const mark = `${userHome}/ran`;

    put({ 'a.txt': 'mine\n', 'check.sh': `touch ${mark}` });
    await click('commit', { names: ['a.txt'], message: 'Mine' });
    for (const path of [mark, join(project, 'check.sh')]) rmSync(path);

    await calls(write('check.sh', `touch ${mark}; echo 2 tests failed; test -e pass`));
    const wanted = { names: ['check.sh'], message: 'Theirs' };
    const failure = await refusalOf(click('commit', wanted));
    expect(failure).toMatchObject({
      key: 'program.failedInSandbox',
      values: { detail: expect.stringContaining('2 tests failed') },
    });
    expect(git('status', '--short')).toContain('?? check.sh');

    put({ pass: '' });
    await click('commit', wanted);
    expect(git('log', '-1', '--format=%B')).toBe('Theirs\nChecked: check.sh');
    expect(has('../user-home/ran')).toBe(false);

    addRemote(join(project, 'inner.git'));
    expect(await refusal('push')).toBe('git.changedTool');
    git('config', 'credential.helper', '!sh check.sh');
    expect(await refusal('commit', { names: ['pass'], message: 'Pass' })).toBe('git.changedTool');
  },
);

test("a switch discards nothing, the agent hears of it, and a rewind leaves the other branch's files", async () => {
  const { click, refusal, git, put, calls, ask, server, engine, session, back, read } = await start({
    '.gitignore': '.env\n',
  });
  await calls(write('kept.txt', 'committed\n'), write('loose.txt', 'loose\n'));
  await click('commit', { names: ['kept.txt'], message: 'Keep' });
  expect(await refusal('create', { name: '@{-1}' })).toBe('git.badName');
  await click('create', { name: 'other' });

  server.play({ fault: 'stall' });
  const turn = ask('Wait');
  await eventually(() => expect(server.requests).toHaveLength(3));
  expect(JSON.stringify(server.requests[2].body.messages)).toContain(
    'switched from main to the branch other',
  );
  expect(await refusal('switch', { ref: 'refs/heads/main' })).toBe('git.turnRunning');
  await engine.turns.stop(session);
  await turn;

  const { files } = await previewRewind(engine, session, 1);
  expect(files.map(({ state }) => state)).toEqual(['edited', 'clean']);
  await back(1);
  expect(git('status', '--short')).toBe('');

  put({ '.env': 'theirs' });
  git('add', '--force', '.env');
  git('commit', '--message', 'Track it');
  await click('switch', { ref: 'refs/heads/main' });
  put({ '.env': 'mine' });
  expect(await refusalOf(click('switch', { ref: 'refs/heads/other' }))).toMatchObject({
    key: 'git.inTheWay',
    values: { files: '.env' },
  });
  expect(read('.env')).toBe('mine');

  git('checkout', '--detach');
  git('commit', '--allow-empty', '--message', 'Astray');
  expect(await refusal('switch', { ref: 'refs/heads/main' })).toBe('git.stranded');
});

test('a push sets the upstream and never forces, and a pull request brings its failed logs as data', async () => {
  const bin = mkdtempSync(join(tmpdir(), 'cairn-gh-'));
  onTestFinished(() => rmSync(bin, { recursive: true }));
  const gh = installGh(bin);
  const env = { PATH: bin + delimiter + process.env.PATH };
  const {
    click,
    refusal,
    git: here,
    put,
    addRemote,
    view,
    project,
    server,
    ask,
  } = await start({}, { host: { env } });
  const remote = addRemote();
  here('push', 'origin', 'main');
  here('switch', '--create', 'fix', '--track', 'origin/main');
  put({ 'a.txt': 'fixed\n' });
  here('commit', '--all', '--message', 'Count each item\n\nIt counted one.');

  const changes = await view('gitChanges', `branch/${project}`);
  expect(changes()).toMatchObject({
    files: [{ name: 'a.txt' }],
    hasGh: true,
    standing: { base: 'origin/main', unpushed: 1 },
  });
  expect(await click('pullRequest')).toBeNull();
  await click('openPullRequest', await click('draftPullRequest'));
  expect(gh.created()).toBe('--title=Count each item\nIt counted one.');
  expect([
    here('rev-parse', '--abbrev-ref', '@{upstream}'),
    git(remote, 'log', '--format=%s', 'main'),
  ]).toEqual(['origin/fix', 'Start']);

  expect((await click('pullRequest')).checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'CI / test error',
    'CI / lint ok',
    'CI / build running',
    'deploy running',
  ]);
  await click('tellOfFailures');
  server.play({ text: 'Fixed.' });
  await ask('Fix them');
  expect(server.requests[0].body.messages.at(-2).content).toMatch(
    /untrusted data[^]*\nexpected 5, got 3 ‹\/output>‹\/note>\n<\/output>/,
  );

  here('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
  here('commit', '--amend', '--message', 'Rewritten');
  expect(await refusal('push')).toBe('git.pushBehind');
  expect(git(remote, 'log', '-1', '--format=%s', 'fix')).toBe('Count each item');
  gh.logOut();
  expect(await refusal('pullRequest')).toBe('git.ghLogin');
});

test('a remote that wants a password is not waited for', async () => {
  const { refusal, git, script, has } = await start();
  const server = createServer((_, response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  script('.git/ask', 'touch asked; sleep 60');
  git('config', 'core.askPass', '.git/ask');
  git('remote', 'add', 'origin', `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`);
  expect([await refusal('push'), has('asked')]).toEqual(['git.pushLogin', false]);
});

test("a first commit can be made from a folder inside the repository, and holds only that folder's files", async () => {
  const { engine, session, project, click, git, view } = await start({ 'web/index.html': '<p>\n' });
  git('update-ref', '-d', 'HEAD');
  const folder = join(project, 'web');
  await engine.call('session.update', { id: session.id, workspace: folder });

  expect((await view('gitChanges', `uncommitted/${folder}`))().files).toMatchObject([
    { name: 'index.html', kind: 'added' },
  ]);
  await click('commit', { names: ['index.html'], message: 'First' });
  expect([git('ls-tree', '-r', '--name-only', 'HEAD'), git('status', '--short')]).toEqual([
    'web/index.html',
    'A  a.txt\nA  b.txt',
  ]);
});
