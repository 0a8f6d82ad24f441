import { expect, test } from 'vitest';
import { latch, runTurn, testTool } from '../../../support/engine';
import { startResident } from '../../../support/memory';

const MEMORIES = {
  deploys: 'Deploy on Fridays only',
  tea: 'Drinks green tea',
  cat: '猫的名字叫年糕',
  db: '数据库迁移要先备份',
};

/** A turn of two steps, whose call lasts until the small model has chosen. */
async function twoSteps(choice) {
  const wait = testTool('wait', {
    run: () => context.engine.reviewer.settled().then(() => ({ output: 'ok' })),
  });
  const context = await startResident({
    isRemote: true,
    host: { outlivesTurns: false, features: [{ tools: [wait] }] },
    replies: [{ calls: [{ name: 'wait' }] }, { text: 'Done.' }],
    background: [choice],
  });
  return context;
}

test('on a local server keywords recall, in Chinese too, with no request and never the same memory twice', async () => {
  const { remember, exchange, recalled, server, another, session } = await startResident({
    host: { outlivesTurns: false },
  });
  remember(MEMORIES);

  await exchange('What is the weather like?');
  expect(recalled()).toEqual([]);
  await exchange('Can we start deploying?');
  await exchange('帮我迁移一下数据库');
  expect(recalled()).toEqual(['deploys', 'db']);
  expect(server.requests[2].body.messages.at(-1).content).toMatch(/<note>A memory[^]*先备份<\/note>/);

  const restarted = await another();
  server.play({ text: 'Done.' });
  await runTurn(restarted, await restarted.sessions.get(session.id), 'Deploy 我的猫');
  expect(recalled()).toEqual(['deploys', 'db', 'cat']);
  expect(server.backgroundRequests).toEqual([]);
});

test('the small model chooses up to five, which go with the next step', async () => {
  const { remember, ask, recalled, server, session } = await twoSteps({
    text: 'These: [99, 1, 1, 2, 3, 4, 5, 6, 7]',
  });
  remember(Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`n${n}`, `Fact ${n}`])));
  await ask('Plan the release party');

  const [{ body }] = server.backgroundRequests;
  const listed = [...body.messages[1].content.matchAll(/^\d\. (\w+)/gm)].map(([, name]) => name);
  expect(body.tools).toBeUndefined();
  expect(recalled()).toEqual(listed.slice(0, 5));
  expect(JSON.stringify(server.requests[1].body).match(/A memory, which/g)).toHaveLength(5);
  expect(session.state.spend.usage.input).toBe(300);
});

test.each([{ status: 500 }, { text: 'I would rather not.' }])(
  'keywords take over after %j',
  async (choice) => {
    const { remember, ask, recalled } = await twoSteps(choice);
    remember({ a: 'Release notes', b: 'Release tags', c: 'Release days', tea: 'Drinks green tea' });

    expect(await ask('Plan the release party')).toEqual({ outcome: 'answered' });
    expect(recalled().sort()).toEqual(['a', 'b', 'c']);
  },
);

test('a reply does not wait for a slow choice, which is billed and delivered later', async () => {
  const slow = latch();
  const { remember, ask, recalled, engine, exchange, events } = await startResident({
    isRemote: true,
    host: { outlivesTurns: false },
    replies: [{ text: 'Done.' }],
    background: [{ text: '[1]', hold: slow.opened }],
  });
  remember({ tea: 'Drinks green tea' });

  expect(await ask('Order something warm')).toEqual({ outcome: 'answered' });
  slow.open();
  await engine.reviewer.settled();
  expect(events().at(-1).type).toBe('aside.replied');

  await exchange('Thanks');
  expect(recalled()).toEqual(['tea']);
});

test('with recall off, no memory reaches the model', async () => {
  const { remember, exchange, server } = await startResident({ config: 'memory: { recall: false }' });
  remember(MEMORIES);
  await exchange('Deploy');
  expect(JSON.stringify(server.requests[0].body)).not.toContain('Fridays');
});
