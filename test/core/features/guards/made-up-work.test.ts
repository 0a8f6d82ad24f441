import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findMadeUpWork, type Facts } from '../../../../core/features/guards/made-up-work';
import { startEngine } from '../../../support/engine';

const FIRST: Facts = {
  request: 'Go',
  calls: [],
  tools: ['read_file', 'bash'],
  hadCalls: false,
  wasMentioned: () => false,
};
const FACTS: Record<string, Facts> = {
  'first turn': FIRST,
  recap: { ...FIRST, hadCalls: true, wasMentioned: (file) => file === 'config.yaml' },
  denied: { ...FIRST, calls: [{ outcome: 'denied', subject: 'notes.txt', mayChange: true }] },
};

const table: Record<string, Record<string, (string | string[])[]>> = parse(
  readFileSync(new URL('replies.yaml', import.meta.url), 'utf8'),
);
const rows = Object.entries(table).flatMap(([setting, labels]) =>
  Object.entries(labels).flatMap(([label, replies]) => replies.map((row) => [setting, row, label] as const)),
);

test.each(rows)('%s: %j is %s', (setting, row, label) => {
  const [request, reply] = typeof row === 'string' ? ['Go', row] : row;
  expect(findMadeUpWork(reply, { ...FACTS[setting], request }) ?? 'none').toBe(label);
});

const CLAIM = { text: 'I have created notes.txt.' };
const WRITE = { calls: [{ name: 'write_file', args: { file_path: 'notes.txt', content: 'x' } }] };
const keysOf = (notices) => notices.map(({ message }) => message.key);

test('a claim is corrected, and the same words after the work or in a recap are not', async () => {
  const { ask, events, server } = await startEngine({ mode: 'edits', replies: [CLAIM, WRITE, CLAIM, CLAIM] });

  expect(await ask('Make the notes')).toEqual({ outcome: 'answered' });
  expect(await ask('Thanks')).toEqual({ outcome: 'answered' });
  expect(server.requests[1].body.messages.at(-1).content).toContain('you called no tool');
  expect(keysOf(events('turn.notice'))).toEqual(['guard.noCalls']);
});

test('a turn has two corrections at most', async () => {
  const { ask, events } = await startEngine({ replies: [WRITE, CLAIM, CLAIM, CLAIM] });

  expect(await ask('Make the notes')).toEqual({ outcome: 'answered' });
  expect(keysOf(events('turn.notice'))).toEqual(['guard.afterDenial', 'guard.afterDenial']);
});

test('a model with no tools is not told to call them', async () => {
  const refusal = { status: 400, body: { error: { message: 'This model does not support tools' } } };
  const { ask, events } = await startEngine({ replies: [refusal, CLAIM] });

  expect(await ask('Make the notes')).toEqual({ outcome: 'answered' });
  expect(events('context.nudge')).toEqual([]);
});
