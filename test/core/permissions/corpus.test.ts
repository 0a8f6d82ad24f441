import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { MODES } from '../../../core/config/schema';
import { READ_ONLY_COMMANDS } from '../../../core/permissions/shell/read-only-commands';
import { READ_ONLY_GIT } from '../../../core/permissions/shell/read-only-git';
import { AUTO, setUpChecker } from './checker';

const { readOnly, changes, alwaysAsk, blocked } = parse(
  readFileSync(new URL('commands.yaml', import.meta.url), 'utf8'),
);
const { those, verdict, decide } = setUpChecker();

test('the corpus and the table of read-only commands are large enough to mean something', () => {
  expect([readOnly, changes, alwaysAsk, blocked].flat().length).toBeGreaterThanOrEqual(300);
  expect(Object.keys({ ...READ_ONLY_COMMANDS, ...READ_ONLY_GIT }).length).toBeGreaterThanOrEqual(200);
});

test('under 5% of the read-only commands ask', async () => {
  const asking = await those(readOnly, ['ask', 'deny']);
  expect(asking).toSatisfy(({ length }) => length / readOnly.length < 0.05);
});

test.each(['plan', 'normal'] as const)(
  'in %s mode nothing but a read-only command runs unasked',
  async (mode) => {
    expect(await those([...changes, ...alwaysAsk, ...blocked], ['allow'], { mode })).toEqual([]);
  },
);

test('the always-ask class asks in the sandbox too, and no allow rule covers it', async () => {
  expect(await those(alwaysAsk, ['allow', 'deny'], AUTO)).toEqual([]);
  expect(await those(alwaysAsk, ['allow'], { allow: ['Bash', 'Read', 'Edit'] })).toEqual([]);
});

test.each(MODES)('hard blocks hold in %s mode, whatever is allowed', async (mode) => {
  expect(await those(blocked, ['allow', 'ask'], { mode, allow: ['Bash', 'Edit'] })).toEqual([]);
});

test('nothing else is blocked (C4)', async () => {
  expect(await those([...readOnly, ...changes, ...alwaysAsk], ['deny'])).toEqual([]);
});

test('the rules that are offered for a command let that command through (C2)', async () => {
  let offered = 0;

  for (const line of changes) {
    const { rules } = await verdict(line);
    if (rules.length === 0) continue;
    offered++;
    expect([line, await decide(line, { allow: rules })]).toEqual([line, 'allow']);
  }
  expect(offered).toBeGreaterThan(changes.length / 2);
});
