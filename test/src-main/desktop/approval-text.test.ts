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
  expect(detail).toMatch(/^npm test\n\nCommands can change anything that you can\.\nSession: Fix the cart/);
  expect(detail).toContain('Bash(npm test)');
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

test('an edit shows its size and its first changed lines', () => {
  const lines = [' same', '-old', ...Array.from({ length: 20 }, (_, index) => `+new ${index}`)];
  const diff = { added: 20, removed: 1, omitted: 0, hunks: [{ oldStart: 1, newStart: 1, lines }] };
  const { detail } = approvalText({ ...request, diff }, 'en');

  expect(detail).toContain('20 lines added, 1 removed\n- old\n+ new 0');
  expect(detail).toContain('+ new 4\n…');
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

  expect(detail).toContain('Bash(npm ci *), Bash(npm test *)');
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
