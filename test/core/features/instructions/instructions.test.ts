import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runTurn, startEngine, type Options } from '../../../support/engine';

async function promptWith(options: Options, prepare = (_project: string) => {}) {
  const { ask, server, project } = await startEngine({ ...options, replies: [{ text: 'Hi.' }] });
  prepare(project);

  expect(await ask('Hi')).toEqual({ outcome: 'answered' });
  return server.requests[0].body.messages[0].content;
}

test("the prompt has each AGENTS.md from the repository's root down to the folder", async () => {
  const files = {
    '../.git/HEAD': '',
    '../AGENTS.md': 'Root rules.',
    'agents.md': '\uFEFFOwn\r\nrules.',
    'sub/AGENTS.md': 'Deeper.',
  };
  const prompt = await promptWith({ files });

  expect(prompt).toMatch(/^You are Cairn[^]*Root rules\.[^]*Own\nrules\.[^]*Working folder/);
  expect(prompt).not.toContain('Deeper.');
});

test("CAIRN_SYSTEM_PROMPT replaces the role but not the project's instructions", async () => {
  const prompt = await promptWith({
    files: { 'AGENTS.md': 'Own rules.' },
    host: { env: { CAIRN_SYSTEM_PROMPT: 'Be a poet.' } },
  });
  expect(prompt).toMatch(/^Be a poet\.[^]*Own rules\./);
});

test.each(['../private.txt', '.env'])('an AGENTS.md that links to %s is left out', async (target) => {
  const prompt = await promptWith({ files: { [target]: 'PRIVATE' } }, (project) =>
    symlinkSync(target, join(project, 'AGENTS.md')),
  );
  expect(prompt).not.toContain('PRIVATE');
});

test('a huge AGENTS.md is cut', async () => {
  expect((await promptWith({ files: { 'AGENTS.md': 'x'.repeat(500_000) } })).length).toBeLessThan(40_000);
});

test('an AGENTS.md that cannot be read is mentioned, and does not stop the work', async () => {
  expect(await promptWith({ files: { 'AGENTS.md/inside': '' } })).toContain('is a folder');
});

const marksIn = (text: string) => text.match(/\b[A-Z]+-\d\b/g) ?? [];
const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });

test("the user's files come first, ours last, and an override stands in for AGENTS.md", async () => {
  const files = {
    '../user-home/.agents/AGENTS.md': 'USER-1',
    '../user-home/.codex/AGENTS.md': 'USER-2',
    '../user-home/.claude/CLAUDE.md': 'USER-3 @~/style.md',
    '../user-home/style.md': 'USER-4',
    '../user-home/.claude/rules/all.md': 'USER-5',
    '../home/AGENTS.md': 'USER-6',
    'AGENTS.md': 'OVERRIDDEN-1',
    'AGENTS.override.md': 'OWN-1',
    'claude.md': 'OWN-2',
    '.claude/CLAUDE.md': 'OWN-3',
    '.claude/rules/deep/all.md': '---\ndescription: HEAD-1\n---\nOWN-4',
    '.claude/rules/scoped.md': '---\npaths: "*.ts"\n---\nSCOPED-1',
    '.cairn/rules/all.md': 'OWN-5',
    'CLAUDE.local.md': 'OWN-6',
  };
  const inOrder = (owner: string) => [1, 2, 3, 4, 5, 6].map((number) => `${owner}-${number}`);
  expect(marksIn(await promptWith({ files }))).toEqual([...inOrder('USER'), ...inOrder('OWN')]);
});

test('imports go four deep, each file comes once, and code imports nothing', async () => {
  const files = {
    'AGENTS.md': 'TOP-0. See @docs/1.md, `@code.md`, me@code.md and @nobody.\n```\n@code.md\n```',
    'CLAUDE.md': '@AGENTS.md 另见@my\\ notes.md。',
    'my notes.md': 'SPACED-1',
    'code.md': 'CODE-1',
    'docs/1.md': 'DEEP-1 @2.md @../AGENTS.md',
    'docs/2.md': 'DEEP-2 @./3.md @1.md',
    'docs/3.md': 'DEEP-3 @4.md',
    'docs/4.md': 'DEEP-4 @5.md',
    'docs/5.md': 'DEEP-5',
  };
  expect(marksIn(await promptWith({ files })).join(' ')).toBe('TOP-0 DEEP-1 DEEP-2 DEEP-3 DEEP-4 SPACED-1');
});

test('a link to AGENTS.md and a copy of it add nothing', async () => {
  const files = { 'AGENTS.md': 'ONCE-1\n', '.claude/CLAUDE.md': 'ONCE-1\r\n' };
  const prompt = await promptWith({ files }, (project) =>
    symlinkSync('AGENTS.md', join(project, 'CLAUDE.md')),
  );
  expect(marksIn(prompt)).toEqual(['ONCE-1']);
});

test("a project's import of a secret, a denied file or one outside is left out, and the user is told", async () => {
  const held = ['.env', 'private/a.md', '.git/config', '../outside.md', '../user-home/own.md'];
  const { ask, server, events } = await startEngine({
    config: 'permissions: { deny: ["Read(private/**)"] }',
    files: {
      ...Object.fromEntries(held.map((path) => [path, 'PRIVATE'])),
      'AGENTS.md': '@.env @private/a.md @.git/config @../outside.md @~/own.md',
    },
    replies: [{ text: 'Hi.' }],
  });
  await ask('Hi');

  expect(JSON.stringify(server.requests)).not.toContain('PRIVATE');
  expect(events('turn.notice').map(({ message }) => message.key)).toEqual(
    held.map(() => 'instructions.withheld'),
  );
});

test('a folder of rules that links to itself is walked once', async () => {
  const prompt = await promptWith({ files: { '.claude/rules/a.md': 'RULE-1' } }, (project) =>
    symlinkSync('.', join(project, '.claude/rules/again')),
  );
  expect(marksIn(prompt)).toEqual(['RULE-1']);
});

test('UTF-16 and GBK load like UTF-8', async () => {
  const files = {
    'AGENTS.md': Buffer.from('\uFEFFUse tabs.', 'utf16le'),
    'CLAUDE.md': Buffer.from('c7ebcab9d3c3d6d0cec4bbd8b4f0cecacce2a1a3'.repeat(3), 'hex'),
  };
  expect(await promptWith({ files })).toMatch(/Use tabs\.[^]*请使用中文回答问题。/);
});

test('with a small window a long file is cut harder, and a short one stays whole', async () => {
  const files = { 'AGENTS.md': 'word '.repeat(5000), 'CLAUDE.md': 'Short, and whole.' };
  const prompt = await promptWith({ files, config: 'contextWindow: 8000' });

  expect(prompt).toMatch(/Cut here[^]*Short, and whole\./);
  expect(prompt.length).toBeLessThan(6500);
});

test('the tech stack is one line, and a folder of documents has none', async () => {
  const files = {
    'package.json': '{"devDependencies":{"vitest":"1","odd":"1"}}',
    'pnpm-lock.yaml': '',
    Makefile: '',
  };
  expect(await promptWith({ files })).toContain('\nTech stack: Node.js, pnpm, Make, Vitest.\n');
  expect(await promptWith({ files: { 'package.json': '{broken' } })).toContain('Tech stack: Node.js.');
  expect(await promptWith({ files: { 'a.docx': '' } })).not.toContain('Tech stack');
});

test('nested files and scoped rules come once, after the step that first touches their files', async () => {
  const { calls, server, another, session, events } = await startEngine({
    files: {
      'AGENTS.md': 'TOP-1',
      '.claude/rules/ts.md': '\uFEFF---\r\npaths:\r\n  - **/*.{ts,tsx}\r\n---\r\nSCOPED-1',
      '.cairn/rules/docs.md': '---\npaths: docs/\n---\nUNTOUCHED-1',
      'api/AGENTS.md': 'NESTED-1 @../AGENTS.md',
      'api/v2/CLAUDE.md': 'NESTED-2',
      'api/v2/a.ts': 'code',
      'web/AGENTS.md': 'UNTOUCHED-2',
      'node_modules/x/AGENTS.md': 'DEPENDENCY-1',
      'node_modules/x/a.txt': 'text',
    },
  });
  const marks = () =>
    marksIn(
      server.requests
        .at(-1)
        .body.messages.map(({ content }) => content)
        .join('\n'),
    );

  await calls(read('node_modules/x/a.txt'), {
    name: 'write_file',
    args: { file_path: 'web/a', content: '' },
  });
  expect(marks()).toEqual(['TOP-1']);

  await calls(read('api/v2/a.ts'), read('node_modules/x/a.txt'));
  expect(marks()).toEqual(['TOP-1', 'SCOPED-1', 'NESTED-1', 'NESTED-2']);
  expect(events('turn.notice').map(({ message }) => message.values.path)).toContain(join('api', 'AGENTS.md'));

  const restarted = await another();
  server.play({ calls: [read('api/v2/a.ts')] }, { text: 'Done.' });
  await runTurn(restarted, await restarted.sessions.open(session.id), 'Again');
  expect(marks()).toHaveLength(4);
  expect(new Set(server.requests.map(({ body }) => body.messages[0].content)).size).toBe(1);
});

test("a session that changes folder gets the new folder's instructions once, and keeps its prompt", async () => {
  const { call, session, server, root, project, events } = await startEngine({
    files: { 'AGENTS.md': 'FIRST-1', '../other/AGENTS.md': 'SECOND-1', '../other/go.mod': '' },
  });
  const visit = async (workspace: string) => {
    await session.withLock(async () => session.log.append({ type: 'session.changed', workspace }));
    await call('list_directory');
  };
  for (const folder of [project, join(root, 'other'), join(root, 'other'), project]) await visit(folder);

  const notes = events('context.note').filter(({ topic }) => topic === 'project');
  expect(notes.map(({ text }) => marksIn(text))).toEqual([['SECOND-1'], ['FIRST-1']]);
  expect(notes[0].text).toContain('Tech stack: Go.');
  expect(new Set(server.requests.map(({ body }) => body.messages[0].content)).size).toBe(1);
});

test('a stray NUL does not cost a file its instructions', async () => {
  expect(await promptWith({ files: { 'AGENTS.md': '# Rules\n\nUse tabs.\0\nBe brief.\n' } })).toContain(
    'Use tabs.\nBe brief.',
  );
});

test('instructions in a guessed encoding say so', async () => {
  const files = { 'AGENTS.md': Buffer.from('Répondez en français, très brièvement.', 'latin1') };
  expect(await promptWith({ files })).toMatch(/pondez en[^]*was read as \S+, a guess/);
});
