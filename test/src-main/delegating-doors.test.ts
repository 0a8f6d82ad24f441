import { expect, onTestFinished, test, vi } from 'vitest';
import { Scrollback } from '../../src-main/cli/tui/scrollback';
import { Transcript } from '../../src-main/cli/tui/transcript';
import { ProgressReports } from '../../src-main/server/channels/progress-reports';
import { callDelegate, startWithShannon } from '../support/delegation';
import { choose, startEditor } from '../support/editor';
import { until } from '../support/engine';
import { APP_SECRET, codeIn } from '../support/feishu-server';
import { writeFiles } from '../support/scratch';
import { SHANNON_KEY, startShannon } from '../support/shannon-server';
import { startChat } from './server/channels/set-up';

const RESULT = 'Forty-two, all told.';

/** A remote that does one thing, and ends when it is told to. */
async function startRemote() {
  const shannon = await startShannon();
  onTestFinished(shannon.close);
  shannon.hooks.onTask = (task) => task.emit('AGENT_STARTED', 'Reading sources');

  return {
    remotes: { cloud: { kind: 'shannon', url: shannon.origin, apiKeyEnv: 'CLOUD_KEY' } },
    host: { env: { CLOUD_KEY: SHANNON_KEY, FEISHU_APP_SECRET: APP_SECRET }, fetch },
    finish: async () => (await until(() => shannon.tasks[0])).complete(RESULT),
  };
}

test('the terminal keeps a line for each milestone of a delegated task, and prints its result once', async () => {
  const { session, delegate, streaming, milestones } = await startWithShannon();
  const lines: string[] = [];
  const transcript = new Transcript(new Scrollback((printed) => lines.push(...printed)));
  transcript.isLive = true;
  session.log.subscribe((event) => transcript.take(event));

  const ended = delegate();
  const task = await streaming();
  task.emit('AGENT_STARTED', 'Reading sources');
  await until(() => milestones().length === 2);
  task.complete(RESULT);
  await ended;

  expect(lines.join('\n').match(/Started on cloud|Reading sources|Forty-two/g)).toEqual([
    'Started on cloud',
    'Reading sources',
    'Forty-two',
  ]);
});

test('an editor keeps the milestones of a delegated task and gets its result once, also in a replay', async () => {
  const { remotes, host, finish } = await startRemote();
  const { thread, connect } = await startEditor({
    config: JSON.stringify({ remotes }),
    replies: [callDelegate()],
    permit: choose('once'),
    host,
  });

  const ended = thread.prompt('Go');
  await until(() => JSON.stringify(thread.calls()).includes('Reading sources'));
  await finish();
  await ended;

  for (const shown of [thread, await (await connect()).load(thread.sessionId)]) {
    expect(shown.text()).toBe(RESULT);
    expect(JSON.stringify(shown.updates()).split(RESULT)).toHaveLength(2);
    expect(shown.calls()[0].content[0].content.text).toMatch(/^- Started on cloud\n- .*Reading sources/);
  }
});

test('a chat hears that a delegated task has started, and gets its result once', async () => {
  const { remotes, host, finish } = await startRemote();
  const { hears, sees, sent, config, home, project } = await startChat(
    {},
    { replies: [callDelegate()], host },
  );
  writeFiles(home, {
    'config.yaml': JSON.stringify({ ...JSON.parse(config({ folder: project })), remotes }),
  });

  await hears(`y ${codeIn(await hears('Go', 'another machine'))}`, 'Started on cloud');
  await finish();
  await sees(RESULT);
  await hears('/stop', 'Nothing is running');
  expect(sent.filter(({ text }) => text.includes(RESULT))).toHaveLength(1);
});

test('a chat gets the latest milestone of each minute, and none once the call is over', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent: unknown[] = [];
  const reports = new ProgressReports({ say: (words) => sent.push(words), send: (text) => sent.push(text) });
  const reach = (message: string, phrase?: object) =>
    reports.take({ type: 'call.progressed', progress: { message, phrase, isMilestone: true } } as any);

  for (const message of ['one', 'two', 'three']) reach(message);
  reach('Allowed', { key: 'remote.allowed' });
  vi.advanceTimersByTime(60_000);
  reach('four');
  reports.take({ type: 'call.finished' } as any);
  vi.advanceTimersByTime(60_000);
  expect(sent).toEqual(['│ one', '│ three']);
});
