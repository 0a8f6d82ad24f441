import { expect, test } from 'vitest';
import { phraseSchema } from '../../../../core/errors/user-error';
import { translate } from '../../../../resources/translations';
import { refusalOf } from '../../../support/engine';
import { output, sh, startFlow } from '../../../support/workflows';

test("a failed node is explained in the reader's language, from the log, and its values stay English", async () => {
  const { events, why } = await (await startFlow({ build: sh('echo broken; exit 3') })).run();
  const stored = events.findLast(({ type }) => type === 'turn.ended').problem.message;
  const message = phraseSchema.parse(stored);

  expect(why).toBe('sh ended with exit status 3. It printed: “broken”');
  expect(translate('en', message)).toBe(`The node “build” failed. ${why}`);
  expect(translate('zh', message)).toBe('节点“build”失败。sh 以退出状态 3 结束。它的输出：“broken”');
});

test.each([
  [{ type: 'search', with: { pattern: '*a'.repeat(30) } }, '匹配模式最多'],
  [{ type: 'agent', with: { prompt: 'Go', agentType: 'nobody' } }, '没有名为“nobody”的'],
])('a node whose setting is wrong says so in Chinese too: %j', async (node, words) => {
  const { error } = await (await startFlow({ node })).run();
  expect(translate('zh', error)).toContain(words);
});

test('the flaws that keep a workflow from running are translated, each after its node', async () => {
  const flow = await startFlow({ one: output('none.text'), two: output('none.text') });
  const refusal = await refusalOf(flow.start());

  expect(translate('zh', refusal)).toMatch(
    /^工作流还不能运行。one: .*\p{Script=Han}.*\ntwo: .*\p{Script=Han}/u,
  );
  expect(translate('en', refusal)).not.toMatch(/\p{Script=Han}/u);
});

test('a failure that an older or a newer version stored is shown with the English that it holds', () => {
  const older = { key: 'workflow.nodeFailed', values: { node: 'a', detail: 'It broke.' } };
  const newer = { ...older, details: [{ key: 'node.notYetKnown' }] };

  for (const stored of [older, newer])
    expect(translate('zh', phraseSchema.parse(stored))).toBe('节点“a”失败。It broke.');
});
