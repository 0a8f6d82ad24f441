import { onTestFinished } from 'vitest';
import { startChannels } from '../../../../src-main/server/channels/channels';
import { startEngine, until, type Options } from '../../../support/engine';
import { APP_SECRET, startFeishu } from '../../../support/feishu-server';
import { writeFiles } from '../../../support/scratch';

/** An engine hosted as `cairn serve` hosts it, with the real SDK pointed at the stand-in. */
export async function startChat(settings: object = {}, { host, ...options }: Options = {}) {
  const feishu = await startFeishu();
  const setup = await startEngine({
    ...options,
    host: {
      approve: async () => ({ decision: 'defer' }),
      ask: async () => 'defer',
      env: { FEISHU_APP_SECRET: APP_SECRET },
      ...host,
    },
  });
  const { engine, home, project } = setup;

  const configure = (changes: object = {}) =>
    writeFiles(home, { 'config.yaml': feishu.config({ folder: project, ...settings, ...changes }) });
  configure();

  const told: string[] = [];
  const channels = startChannels(engine, {
    language: 'en',
    tell: (line) => told.push(line),
    firstRetryMs: 1,
  });
  onTestFinished(() => channels.close());

  let read = 0;
  const isTold = async (words: string) => {
    read = await until(() => told.findIndex((line, index) => index >= read && line.includes(words)) + 1);
    return told[read - 1];
  };

  return {
    ...setup,
    ...feishu,
    channels,
    configure,
    told,
    isTold,
    /** The sessions that chats have started, newest first. */
    sessions: async () => (await engine.sessions.list()).filter((each) => each !== setup.session),
    /** Writes, and waits for the reply that has these words. */
    hears: async (text: string, words: string) => {
      await feishu.write(text);
      return feishu.sees(words);
    },
  };
}
