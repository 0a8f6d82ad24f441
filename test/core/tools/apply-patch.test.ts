import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { rewind } from '../../../core/features/history';
import { profileOf } from '../../../core/model/profiles';
import { parsePatch } from '../../../core/workspace/patch-format';
import { replacementsFor } from '../../../core/workspace/patch-hunks';
import { startEngine } from '../../support/engine';
import { decides, LISTEN, prints, withHooks } from '../../support/hooks';
import { writeFiles } from '../../support/scratch';

const patchOf = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const update = (path: string, from: string, to: string) => `*** Update File: ${path}\n@@\n-${from}\n+${to}`;

const FILES = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'c.txt': 'three\n' };
const EVERYTHING = patchOf(
  '*** Delete File: c.txt',
  update('a.txt', 'one', '1'),
  '*** Add File: new/d.txt\n+four',
  '*** Update File: b.txt\n*** Move to: moved/b.txt\n@@\n-two\n+2',
);
const AFTER = { 'a.txt': '1\n', 'moved/b.txt': '2\n', 'new/d.txt': 'four\n' };

function filesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

function applied(text: string, body: string) {
  const [file] = parsePatch(patchOf('*** Update File: f', body));
  return replacementsFor(text, file.kind === 'update' ? file.hunks : []).reduceRight(
    (result, { start, end, text: own }) => result.slice(0, start) + own + result.slice(end),
    text,
  );
}

const TWINS = 'class A:\n  def f():\n    go\nclass AB:\n  def f():\n    go\n';

test.each([
  ['no @@ before the first hunk', 'a\nb\n', ' a\n-b\n+c', 'a\nc\n'],
  ['hunks in order', 'x\na\nx\n', '@@\n-a\n+b\n\n@@\n-x\n+y', 'x\nb\ny\n'],
  ['an anchor', TWINS, '@@ class A\n-    go\n+    stop', TWINS.replace('go', 'stop')],
  ['two anchors', TWINS, '@@ class AB:\n@@   def f():\n-    go\n+    stop', TWINS.replace(/go\n$/, 'stop\n')],
  ['line numbers', 'a\n', '@@ -1,1 +1,1 @@\n-a\n+b', 'b\n'],
  ['the end of the file', 'x\nx\n', '-x\n+y\n*** End of File', 'x\ny\n'],
  ['an append', 'a\n', '+b\n*** End of File', 'a\nb\n'],
  ['an append with no last ending', 'a', ' a\n+b', 'a\nb'],
  ['a change with no last ending', 'a\nb', '-b\n+c', 'a\nc'],
  ['an empty file', '', '+a', 'a\n'],
  ['an empty line that lost its space', 'a\n\nb\n', ' a\n\n-b\n+c\n ', 'a\n\nc\n'],
  ['context with other quotes', '“a”  \nb\n', ' "a"\n-b\n+c', '“a”  \nc\n'],
  [
    'a header as content',
    '*** End Patch\n',
    ' *** End Patch\n+*** Add File: x',
    '*** End Patch\n*** Add File: x\n',
  ],
])('a patch applies with %s', (_, before, body, after) => {
  expect(applied(before, body)).toBe(after);
});

test.each([
  ['x\nx\n', '-x\n+y', 'matches 2 places, at lines 1, 2'],
  [TWINS, '@@ def f():\n-    go\n+    stop', 'matches 2 places'],
  [TWINS, '@@ class C\n-    go\n+    stop', 'no such line'],
  ['  total = 1\n', '-total = 1\n+total = 2', 'matches no whole lines'],
  ['a\nb\n', '-b\n+c\n@@\n-a\n+d', 'Hunk 2 matches only at line 1'],
  ['a\n', '@@\n+b', 'has no context'],
  ['a\n', ' a', 'adds and removes no line'],
  ['a\n', 'a\n+b', 'Expected a space'],
])('in %j, %j is refused: %s', (before, body, message) => {
  expect(() => applied(before, body)).toThrow(message);
});

test('a patch may come in a here-document, and must be whole', () => {
  expect(parsePatch(`<<'EOF'\n${EVERYTHING}\nEOF\n`)).toEqual(parsePatch(EVERYTHING));
  expect(() => parsePatch(EVERYTHING.slice(0, -20))).toThrow('The last line must be');
});

test('encodings, byte order marks and line endings survive', async () => {
  const encoded = (word: string) => ({
    wide: iconv.encode(`一\r\n${word}\r\n`, 'utf-16le', { addBOM: true }),
    gbk: iconv.encode(`// 这是一个中文注释，写得比较长\n${word}\n`, 'gbk'),
    mixed: Buffer.from(`\uFEFFa\n${word}\r\nc\r`),
  });
  const { call, project } = await startEngine({ mode: 'edits', files: encoded('你好') });
  const names = Object.keys(encoded(''));

  await call('apply_patch', { input: patchOf(...names.map((name) => update(name, '你好', '再见'))) });
  expect(names.map((name) => readFileSync(join(project, name)))).toEqual(Object.values(encoded('再见')));
});

test("one question shows each file's change, and a rewind takes them all back", async () => {
  const { call, approve, project, engine, session } = await withHooks(undefined, { files: FILES });
  approve.mockResolvedValue({ decision: 'allow' });

  const { diff } = await call('apply_patch', { input: EVERYTHING });
  expect(filesIn(project)).toEqual(AFTER);
  expect(diff.hunks.map(({ path }) => path)).toEqual(['a.txt', 'new/d.txt', 'moved/b.txt']);
  expect(diff.moves).toEqual([{ from: 'b.txt', to: 'moved/b.txt' }, { from: 'c.txt' }]);

  expect(approve).toHaveBeenCalledOnce();
  const shown = approve.mock.calls[0][0].edits.map((edit) => [
    edit.card.subject,
    edit.diff?.hunks[0].lines ?? edit.summary[0].key,
  ]);
  expect(shown).toEqual([
    ['a.txt', ['-one', '+1']],
    ['new/d.txt', ['+four']],
    ['b.txt', ['-two', '+2']],
    ['b.txt', 'files.moveFile'],
    ['c.txt', 'files.trashFile'],
  ]);

  await rewind(engine, session, 1, { what: 'files' });
  expect(filesIn(project)).toEqual(FILES);
});

test('a patch with one bad part changes nothing', async () => {
  const { call, project } = await startEngine({ mode: 'edits', files: FILES });
  await call('read_file', { file_path: 'c.txt' });
  writeFiles(project, { 'c.txt': 'three\nmine\n' });
  const before = filesIn(project);

  for (const [part, message] of [
    [update('b.txt', 'none', 'x'), 'matches no whole lines'],
    [update('c.txt', 'three', '3'), 'has changed since'],
    ['*** Delete File: c.txt', 'has changed since'],
    ['*** Add File: b.txt\n+blind', 'you have not read it'],
    ['*** Update File: b.txt\n*** Move to: c.txt', 'already exists'],
    ['*** Delete File: ./a.txt', 'twice'],
    ['*** Add File: x/y/z\n+1\n*** Add File: x\n+2', 'was taken back'],
  ]) {
    const result = await call('apply_patch', { input: patchOf(update('a.txt', 'one', '1'), part) });
    expect(result).toMatchObject({ outcome: 'error', output: expect.stringContaining(message) });
    expect([filesIn(project), readdirSync(project).length]).toEqual([before, 3]);
  }
});

test('a file that was read can be replaced, and edited again after a move', async () => {
  const { call, project } = await startEngine({ mode: 'edits', files: { a: 'old\r\n' } });
  await call('read_file', { file_path: 'a' });

  await call('apply_patch', { input: patchOf('*** Delete File: a', '*** Add File: a\n+new') });
  await call('apply_patch', { input: patchOf('*** Update File: a\n*** Move to: b') });
  await call('write_file', { file_path: 'b', content: 'newer\n' });
  expect(filesIn(project)).toEqual({ b: 'newer\r\n' });
});

test.each(['Edit(moved/**)', 'edit_file(a.txt)', 'write_file', 'trash_files'])(
  'denying %s denies the patch',
  async (rule) => {
    const settings = { permissions: { deny: [rule] } };
    const { call, project } = await withHooks(undefined, { files: FILES, mode: 'edits', settings });

    expect((await call('apply_patch', { input: EVERYTHING })).outcome).toBe('denied');
    expect(filesIn(project)).toEqual(FILES);
  },
);

test('an allow rule covers only the part of a patch that its tool could do', async () => {
  const parts = {
    edit_file: update('a.txt', 'one', '1'),
    write_file: '*** Add File: d.txt\n+4',
    move_files: '*** Update File: b.txt\n*** Move to: e.txt',
    trash_files: '*** Delete File: c.txt',
  };

  for (const rule of Object.keys(parts)) {
    const settings = { permissions: { allow: [rule] } };
    const { call } = await withHooks(undefined, { files: FILES, settings });

    for (const [tool, part] of Object.entries(parts)) {
      const { outcome } = await call('apply_patch', { input: patchOf(part) });
      expect([rule, tool, outcome]).toEqual([rule, tool, tool === rule ? 'ok' : 'denied']);
    }
  }
});

test('a subagent gets no more from a patch than from its other tools', async () => {
  const files = {
    ...FILES,
    '.claude/agents/editor.md': '---\nname: editor\ndescription: Edits\ntools: Edit\n---\nEdit.',
  };
  const { server, ask, project } = await startEngine({ mode: 'edits', files, host: { trust: true } });
  const patches = ['*** Delete File: c.txt', '*** Add File: d.txt\n+4', update('a.txt', 'one', '1')];

  server.play(
    { calls: [{ name: 'agent', args: { description: 'Edit', prompt: 'Edit', subagent_type: 'editor' } }] },
    { calls: patches.map((part) => ({ name: 'apply_patch', args: { input: patchOf(part) } })) },
    { text: 'Partly.' },
    { text: 'Done.' },
  );
  await ask('Go');
  expect(filesIn(project)).toEqual({ ...files, 'a.txt': '1\n' });
});

test('a name that only looks the same means the file on disk', async () => {
  const { call, project } = await startEngine({ mode: 'edits', files: { '9\u202FPM.txt': 'one\n' } });

  await call('apply_patch', { patch: patchOf(update('9 PM.txt', 'one', '1')) });
  expect(filesIn(project)).toEqual({ '9\u202FPM.txt': '1\n' });
});

describe('hooks', () => {
  test('for Edit and Write see each file, and afterwards only those that exist', async () => {
    const hook = [{ matcher: 'Edit|Write', command: LISTEN }];
    const { call, heard } = await withHooks(
      { PreToolUse: hook, PostToolUse: hook },
      { files: FILES, mode: 'edits' },
    );
    await call('apply_patch', { input: EVERYTHING });

    expect(
      heard()
        .map(({ tool_input }) => tool_input.file_path)
        .join(' '),
    ).toBe('c.txt a.txt new/d.txt b.txt moved/b.txt a.txt new/d.txt moved/b.txt');
    expect(heard().slice(1, 3)).toMatchObject([
      { tool_name: 'edit_file', tool_input: { old_string: 'one', new_string: '1' } },
      { tool_name: 'write_file', tool_input: { content: 'four\n' } },
    ]);
  });

  test.each([
    ['blocks', 'edits', 'exit 2', 0],
    ['allows', 'normal', decides('allow'), 1],
    ['rewrites', 'edits', prints({ updatedInput: { file_path: 'e', content: '' } }), 1],
  ] as const)('a hook that %s one file does not let the patch through', async (_, mode, command, asked) => {
    const { call, project, approve } = await withHooks(
      { PreToolUse: [{ matcher: 'Write', command }] },
      { files: FILES, mode },
    );

    expect((await call('apply_patch', { input: EVERYTHING })).outcome).toBe('denied');
    expect([filesIn(project), approve.mock.calls.length]).toEqual([FILES, asked]);
  });

  test('from Codex get the patch once, as a command', async () => {
    const hooks = { PreToolUse: [{ matcher: 'Edit|Write', hooks: [{ type: 'command', command: LISTEN }] }] };
    const files = { ...FILES, '.codex/hooks.json': JSON.stringify({ hooks }) };
    const { call, heard, trust } = await withHooks(undefined, { files, mode: 'bypass' });
    await trust();

    await call('apply_patch', { input: EVERYTHING });
    expect(heard()).toMatchObject([{ tool_name: 'apply_patch', tool_input: { command: EVERYTHING } }]);
  });
});

test('the GPT family is known by its names', () => {
  const names = [
    'gpt-5.2',
    'openai/GPT-4.1-mini',
    'codex-mini',
    'o3',
    'gpt-oss:20b',
    'claude-opus-4',
    'qwen-gptq',
    'olmo3',
  ];
  expect(names.filter((name) => profileOf(name).tools.length > 0)).toEqual(names.slice(0, 5));
});

test.each([
  ['gpt-5', 'apply_patch', 'other', 'edit_file'],
  ['other', 'edit_file', 'gpt-5', 'apply_patch'],
])('%s is offered %s, and when %s takes over a note describes %s', async (first, listed, second, noted) => {
  const { server, call, session, events, project } = await startEngine({
    mode: 'edits',
    files: FILES,
    models: [first, second],
  });
  await call('apply_patch', { input: patchOf(update('a.txt', 'one', '1')) });

  await session.withLock(async () =>
    session.log.append({ type: 'session.changed', model: { model: second } }),
  );
  await call('edit_file', { file_path: 'a.txt', old_string: '1', new_string: 'uno' });
  expect(filesIn(project)['a.txt']).toBe('uno\n');

  const [start, end] = [server.requests[0].body, server.requests.at(-1).body];
  const names = start.tools.map((tool) => tool.function.name);
  expect([names.includes(listed), names.includes(noted)]).toEqual([true, false]);
  expect([end.model, end.tools, end.messages[0]]).toEqual([second, start.tools, start.messages[0]]);
  expect(events('context.note')).toMatchObject([{ text: expect.stringContaining(`"name":"${noted}"`) }]);
});
