import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ApprovalRequest } from '../../../../core/permissions/approval-broker';
import { callBash, callWrite } from '../../../support/cli';
import { BOT, codeIn } from '../../../support/feishu-server';
import { startChat } from './set-up';

const askColour = { calls: [{ name: 'ask_user', args: { question: 'Colour?', options: ['Red', 'Blue'] } }] };

test('an approval shows the diff, and only a listed user’s yes with its number allows it', async () => {
  const { write, sees, server, project } = await startChat();
  const inGroup = (text: string, from?: string) =>
    write(`@_user_1 ${text}`, { chat: 'oc_group', mentions: [BOT], from });
  server.play(callWrite('note.txt', 'milk\n'), { text: 'Saved.' });

  await inGroup('Write a note');
  const code = codeIn(await sees('\n+milk\n'));
  await inGroup(`y ${code}`, 'ou_stranger');
  await write(`y ${code}`, { from: 'ou_stranger' });
  for (const reply of ['yes', `y ${code} but use tea`]) {
    await inGroup(reply);
    await sees('number at the end');
  }
  expect(existsSync(join(project, 'note.txt'))).toBe(false);

  await inGroup(`Ｙ${code}`);
  await sees('Saved.');
  expect(existsSync(join(project, 'note.txt'))).toBe(true);
  await inGroup(`y ${code}`);
  await sees(`No approval ${code} is open`);
});

test("a step's edits come in one message, with each diff and each reason", async () => {
  const { hears, server, project } = await startChat();
  server.play(
    { calls: [...callWrite('a.txt', 'milk\n').calls, ...callWrite('.env', 'eggs\n').calls] },
    { text: 'Saved.' },
  );

  const asked = await hears('Write', 'Create 2 files?');
  expect(asked).toMatch(/a\.txt\n.*\n\+milk\n.*\.env\n.*\n\+eggs\n\.env may hold secrets/);
  await hears(`y ${codeIn(asked)}`, 'Saved.');
  expect(existsSync(join(project, '.env'))).toBe(true);
});

test('approvals that are open together are answered apart, and a reason goes with a no', async () => {
  const { hears, sees, sessions, engine } = await startChat();
  await hears('/mode normal', 'Mode');
  const [{ id: sessionId }] = await sessions();

  const ask = (detail: string) => {
    const label = { key: 'tool.bash' };
    const card = { tool: 'bash', label, subject: detail, view: 'terminal' };
    const request = { id: detail, sessionId, card, detail, reason: label, summary: [], subagent: 'Tidy' };
    const checks = { isCoveredBy: () => false, isStale: async () => false };
    return engine.approvals.ask(request as ApprovalRequest, checks, new AbortController().signal);
  };
  const answers = Promise.all([ask('make one'), ask('make \u202Etwo')]);
  const [first, second] = [await sees('│ make one'), await sees('│ make \\u{202E}two')];
  expect(first).toContain('Tidy');

  await hears(`n ${codeIn(second)} not that`, 'Denied');
  await hears(`y ${codeIn(first)}`, 'Allowed');
  expect(await answers).toEqual([{ decision: 'allow' }, { decision: 'deny', message: 'not that' }]);
});

test('an approval expires as a denial and a question is given up, each with a line that says so', async () => {
  const { hears, sees, server, project } = await startChat({}, { host: { approvalTimeoutMs: 10 } });
  server.play(callBash('touch late.txt'), askColour, { text: 'Went on.' });

  const code = codeIn(await hears('Go', '│ touch late.txt'));
  await sees(`Nobody answered ${code} in time, so it was denied.`);
  await sees('decides for itself');
  await sees('Went on.');
  expect(existsSync(join(project, 'late.txt'))).toBe(false);
});

test('a question is answered by an option’s number or in words, in the configured language', async () => {
  const { hears, server } = await startChat({ language: 'zh' });
  server.play(askColour, askColour, { text: 'Painted.' });

  await hears('Paint', '2. Blue');
  await hears('7', '没有这个选项');
  await hears('2', '请回复选项的序号');
  await hears('/status', '模式');
  await hears('Green, please', 'Painted.');

  expect(server.requests[1].text).toContain('The user chose: Blue');
  expect(server.requests[2].text).toContain('The user wrote: Green, please');
});

test('a chat that is held to plan mode cannot leave it by accepting a plan', async () => {
  const { hears, server, sessions } = await startChat({ mode: 'plan' });
  server.play({ calls: [{ name: 'submit_plan', args: { plan: 'Do it all' } }] }, { text: 'Shelved.' });

  const code = codeIn(await hears('Plan', '│ Do it all'));
  await hears(`y ${code}`, 'cannot go above');
  await hears(`n ${code}`, 'Shelved.');
  expect((await sessions())[0].state.mode).toBe('plan');
});

test('an approval that could not be sent whole never shows its number', async () => {
  const { hears, server, state, sent, isTold } = await startChat();
  server.play(callBash(`rm late.txt # ${'long'.repeat(1100)}`));
  state.faults.push('none', ...Array(5).fill('busy'));

  await hears('Go', 'could not be sent here in full');
  await isTold('given up after 5 attempts (230020 rate limit)');
  await hears('/stop', 'Stopped.');
  expect(sent.filter(({ text }) => text.includes('to allow'))).toEqual([]);
});
