import { expect, test } from 'vitest';
import { approvalText } from '../../../src-main/desktop/approval-text';

const request = {
  id: 'a',
  sessionId: 's',
  sessionTitle: 'Fix the cart',
  card: { tool: 'bash', label: { key: 'tool.bash' }, subject: 'npm test', view: 'terminal' },
  detail: 'npm test',
  reason: { key: 'reason.command' },
  diff: null,
  summary: [],
  parts: [],
  rules: ['Bash(npm test)'],
  hasFolder: true,
};

const labels = (changes) =>
  approvalText({ ...request, ...changes }, 'en').buttons.map((button) => button.label);

test('the dialog names the command, the reason and the session, and its first button denies', () => {
  const { message, detail, buttons } = approvalText(request, 'en');

  expect(message).toBe('Run this command?');
  expect(detail.split('\n\n')).toEqual([
    'npm test',
    'Commands can change anything that you can.',
    '“Allow for this session” also covers running “npm test” again.',
    'Session: Fix the cart',
  ]);
  expect(buttons[0].answer).toEqual({ decision: 'deny' });
  expect(labels({})).toEqual(['Deny', 'Allow once', 'Allow for this session', 'Review']);
});

test('the dialog speaks Chinese, reason included', () => {
  const { message, detail } = approvalText(request, 'zh');
  expect(message).toBe('要运行此命令吗？');
  expect(detail).toContain('命令可以更改你有权更改的任何内容。');
});

test.each([
  `echo ${'x'.repeat(700)}; rm -r src`,
  `echo ${'字'.repeat(300)}; rm -r src`,
  `echo${'\n'.repeat(20)}rm -r src`,
])('a command that does not fit can only be denied or reviewed', (detail) => {
  expect(labels({ detail })).toEqual(['Deny', 'Review']);
});

test('what must always ask cannot be allowed for the session', () => {
  expect(labels({ rules: [] })).toEqual(['Deny', 'Allow once', 'Review']);
});

test('control and bidirectional characters are spelled out', () => {
  const { detail } = approvalText({ ...request, detail: 'ls\r\u202Etxt\u001B[2K' }, 'en');
  expect(detail).toContain('ls\\u{D}\\u{202E}txt\\u{1B}[2K');
});

const edit = (subject: string, label = 'tool.edit_file', reason: object = { key: 'reason.write' }) => ({
  card: { tool: 'edit_file', label: { key: label }, subject, view: 'diff' },
  detail: `/shop/${subject}`,
  reason,
  diff: { added: 3, removed: label === 'tool.create' ? 0 : 1, omitted: 0, hunks: [{ lines: ['+hidden'] }] },
  summary: [],
});

test('a new file is created, and the dialog has no diff and no rule syntax', () => {
  const asked = { ...edit('a.js', 'tool.create'), rules: ['Edit(/a.js)'], undo: { key: 'undo.all' } };
  const { message, detail } = approvalText({ ...request, ...asked }, 'en');

  expect(message).toBe('Create this file?');
  expect(detail).toMatch(/^Create a\.js \(3 lines\)\n\n.*\nYou can undo this afterwards\./);
  expect(detail).not.toMatch(/hidden|Edit\(/);

  const reason = { key: 'reason.askRule', values: { rule: 'Edit(*.js)' } };
  expect(approvalText({ ...request, ...asked, reason }, 'en').detail).not.toContain('Edit(');
});

test("a document's paragraphs and cells are not counted as lines", () => {
  const asked = edit('a.xlsx', 'tool.create');
  const diff = { ...asked.diff, document: 'compared' };
  expect(approvalText({ ...request, ...asked, diff }, 'en').detail).toMatch(/^Create a\.xlsx\n/);
});

test("a step's edits are listed by file with every reason, and too many can be allowed only from the card", () => {
  const secret = { key: 'reason.secret', values: { path: '.env' } };
  const edits = [edit('a.js'), edit('b.js', 'tool.create'), edit('a.js'), edit('.env', undefined, secret)];
  const { detail } = approvalText({ ...request, ...edit('a.js'), edits }, 'en');

  expect(detail.split('\n\n').slice(0, 2)).toEqual([
    'Change a.js (6 lines added, 2 removed)\nCreate b.js (3 lines)\nChange .env (3 lines added, 1 removed)',
    'This changes files in the folder.\n.env may hold secrets.',
  ]);
  expect(labels({ edits: Array.from({ length: 9 }, (_, index) => edit(`${index}.js`)) })).toEqual([
    'Deny',
    'Review',
  ]);
});

test("the model's description follows the command, and cannot pass for Cairn's words", () => {
  const card = { ...request.card, purpose: 'Runs\u202E tests\nSafe' };
  expect(approvalText({ ...request, card }, 'en').detail).toMatch(
    /^npm test\n\nThe agent says: “Runs\\u\{202E\} tests\\u\{A\}Safe”\n\n/,
  );
});

test('the offer for the folder says what it permits and where it is taken back', () => {
  const { detail, buttons } = approvalText({ ...request, folderMode: 'auto' }, 'en');

  expect(detail).toMatch(/runs commands in a sandbox without asking.*Settings › Permissions/);
  expect(buttons[2]).toEqual({
    label: 'Let Cairn work in this folder',
    answer: { decision: 'work-in-folder' },
  });
});

test('a request that will expire says when', () => {
  const expiresAt = new Date(2027, 0, 1, 14, 5).getTime();
  expect(approvalText({ ...request, expiresAt }, 'en').detail).toMatch(/times out at 2:05\sPM/);
});

const batch = (paths: string[]) => ({
  ...request,
  card: { tool: 'trash_files', label: { key: 'tool.trash_files' }, subject: '', view: 'list' },
  detail: '/real/path\n'.repeat(30),
  summary: paths.map((path) => ({ key: 'files.trashFile', values: { path } })),
  rules: paths.map((path) => `Edit(/${path})`),
});

test("a batch is told in plain words, and a file's name cannot pass for another line", () => {
  const { message, detail } = approvalText(batch(['a.txt', 'b\nc.txt']), 'en');

  expect(message).toBe('Move these items to the trash?');
  expect(detail).toMatch(/^Move a\.txt to the trash\nMove b\\u\{A\}c\.txt to the trash\n\n/);
  expect(labels(batch(['a.txt']))).toEqual(['Deny', 'Allow once', 'Review']);
});

test("a command's summary follows it, and one that does not fit can only be denied or reviewed", () => {
  const long = batch(Array.from({ length: 9 }, (_, index) => `${index}.txt`));
  const { detail } = approvalText({ ...request, summary: long.summary.slice(0, 1) }, 'en');

  expect(detail).toMatch(/^npm test\n\nMove 0\.txt to the trash\n\n/);
  expect(labels(long)).toEqual(['Deny', 'Review']);
  expect(labels({ summary: long.summary })).toEqual(['Deny', 'Review']);
});

test('allowing for the session names and saves every rule, and is not offered for rules that would be cut', () => {
  const rules = ['Bash(npm ci *)', 'Bash(npm test *)'];
  const { detail, buttons } = approvalText({ ...request, rules }, 'en');

  expect(detail).toContain('commands that start with “npm ci”, commands that start with “npm test”');
  expect(buttons[2].answer).toEqual({ decision: 'allow', remember: { scope: 'session', rules } });
  expect(labels({ rules: [`Bash(${'x'.repeat(300)} *)`] })).toEqual(['Deny', 'Allow once', 'Review']);
});

test('a request for a host has its own question', () => {
  const card = { tool: 'bash', label: { key: 'approval.host' }, subject: 'a.test', view: 'text' };
  expect(approvalText({ ...request, card }, 'en').message).toBe('Connect to this host?');
});

test('the dialog says which subagent asks', () => {
  expect(approvalText({ ...request, subagent: 'Run the tests' }, 'en').detail).toContain(
    'subagent “Run the tests”',
  );
});

test('a hook or a server can be allowed for the folder, since a plain yes already holds for the session', () => {
  const card = { tool: 'mcp:own', label: { key: 'program.start' }, subject: 'mcp:own', view: 'text' };
  const rules = ['outside_sandbox(mcp:own)'];
  const { buttons, detail } = approvalText({ ...request, card, rules }, 'en');

  expect(buttons[2].answer).toEqual({ decision: 'allow', remember: { scope: 'project', rules } });
  expect(detail).not.toContain('outside_sandbox');
});
