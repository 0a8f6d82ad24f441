import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examine } from '../../../../core/view-models/doctor';
import { feishuAccount } from '../../../../src-main/server/channels/feishu/account';
import { splitText } from '../../../../src-main/server/channels/split-text';
import { callBash, setUpCli } from '../../../support/cli';
import { walkThrough } from '../../../support/front-end-journey';
import { latch, startEngine, until } from '../../../support/engine';
import { APP_ID, APP_SECRET, codeIn, startFeishu } from '../../../support/feishu-server';
import { writeFiles } from '../../../support/scratch';
import { startChat } from './set-up';

test('the journey passes through a chat with the built daemon, whose stdout holds only its URL', async () => {
  const { write, sees, config, openSockets } = await startFeishu();
  const cli = await setUpCli();
  writeFiles(cli.home, { 'config.yaml': config({ folder: cli.project }) });

  const serve = () => cli.start(['serve', '--port', '0'], { env: { FEISHU_APP_SECRET: APP_SECRET } });
  let daemon = serve();
  await walkThrough(
    {
      send: write,
      sees,
      answer: async (file, decision) =>
        write(`${decision === 'allow' ? 'y' : 'n'} ${codeIn(await sees(file))}`),
      stop: () => write('/stop'),
      async resume() {
        daemon.child.kill('SIGTERM');
        expect(await daemon.ended).toEqual({
          code: 0,
          stdout: expect.stringMatching(/^http:\S+\n$/),
          stderr: expect.stringContaining('feishu: Connected.'),
        });
        await until(() => openSockets() === 0);

        daemon = serve();
        await write('Write two notes', { id: 'om_1' });
      },
    },
    cli,
  );
  expect(cli.filesHolding(APP_SECRET)).toEqual([]);
});

test('a long answer arrives whole, in order and once, through failed sends and a revoked token', async () => {
  const { hears, server, state, sent, isTold } = await startChat();
  const answer = `${'第一段。'.repeat(900)}\n\n${'\u0001'.repeat(4500)}${'👨‍👩‍👧'.repeat(700)} The end`;
  server.play({ text: answer }, { text: '<at user_id="all">all</at> <b>x</b> [a](https://example.com)' });

  await isTold('Connected');
  state.token = 't-2';
  state.faults.push('busy', 'lost', 'none', 'busy');
  await hears('Go on at length', 'The end');
  expect(sent.map(({ text }) => text).join('')).toBe(answer);
  expect(sent[0].text).toBe(`${'第一段。'.repeat(900)}\n\n`);

  expect(await hears('Call everyone', 'all')).toBe(
    '＜at user_id="all">all</at> <b>x</b> [a](https://example.com)',
  );
});

test('text is split within the limit, between characters, and with nothing lost', () => {
  const piece = fc.constantFrom('a', ' ', '\n', '\r\n', '。', '汉', '😀', 'e\u0301', '👨‍👩‍👧', '🇨🇳');
  const charactersOf = (text: string) =>
    [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

  fc.assert(
    fc.property(
      fc.array(piece, { minLength: 20, maxLength: 60 }),
      fc.integer({ min: 8, max: 30 }),
      (pieces, limit) => {
        const parts = [...splitText(pieces.join(''), limit)];
        expect(parts.filter((part) => part.length > limit)).toEqual([]);
        expect(parts.flatMap(charactersOf)).toEqual(charactersOf(pieces.join('')));
      },
    ),
    { seed: 1, numRuns: 50 },
  );
  expect([...splitText('one two\nsix ten', 13)]).toEqual(['one two\n', 'six ten']);
  expect([...splitText(`a${'\u{E0100}'.repeat(3)}`, 4)]).toEqual(['a\u{E0100}', '\u{E0100}\u{E0100}']);
});

test('a wrong secret is reported without being shown, and the channel comes up once it is right', async () => {
  const secret = 'another-secret-0123456789';
  const { isTold, told, state } = await startChat({}, { host: { env: { FEISHU_APP_SECRET: secret } } });

  expect(await isTold('refused the app')).toContain('10014 app secret invalid: [key hidden]');
  state.secret = secret;
  await isTold('Connected');
  expect(told).toHaveLength(2);
});

test('a turn outlasts an outage, a broken config and a new connection, and still answers its chat', async () => {
  const env = { FEISHU_APP_SECRET: APP_SECRET, OTHER: APP_SECRET };
  const chat = await startChat({}, { host: { env } });
  const { write, sees, isTold, state, drop, server, home, configure, openSockets } = chat;
  const held = latch();
  server.play({ text: 'Still here.', hold: held.opened });
  await write('Take your time');
  await until(() => server.requests.length === 1);

  state.isDown = true;
  drop();
  await isTold('was lost');
  await isTold('Cannot connect');
  state.isDown = false;
  await isTold('Connected');

  writeFiles(home, { 'config.yaml': 'channels: [' });
  await isTold('config.yaml');
  configure({ appSecretEnv: 'OTHER' });
  await isTold('Connected');
  held.open();
  await sees('Still here.');
  expect((await chat.sessions())[0].state).toMatchObject({ turn: 1, ended: { outcome: 'answered' } });
  expect(state.connections).toBe(3);

  writeFiles(home, { 'config.yaml': 'version: 1' });
  await isTold('Turned off');
  await until(() => openSockets() === 0);
});

test('a chat is told when the daemon’s end interrupts its turn', async () => {
  const { write, server, channels, sent } = await startChat();
  server.play({ fault: 'stall' });
  await write('Count');
  await until(() => server.requests.length === 1);

  await channels.close();
  expect(sent).toMatchObject([{ text: expect.stringContaining('shutting down') }]);
});

test('the secret reaches no command, log or chat', async () => {
  const { hears, server, sessions } = await startChat(
    { appSecretEnv: 'BOT_PASS', mode: 'bypass' },
    { host: { env: { BOT_PASS: APP_SECRET } }, files: { 'leak.txt': APP_SECRET } },
  );
  server.play(callBash('echo "[${BOT_PASS-unset}]"; cat leak.txt'), { text: 'Looked.' });
  await hears(`Look for ${APP_SECRET}`, 'Looked.');

  const log = readFileSync((await sessions())[0].log.path, 'utf8');
  expect(log).toContain('[unset]\\n[key hidden]');
  expect(log).not.toContain(APP_SECRET);

  server.play({ text: `It is ${APP_SECRET}` });
  expect(await hears('Say it', 'It is')).toBe('It is [key hidden]');
});

test('an account that cannot work is refused with its remedy before anything is sent', () => {
  const good = { appId: APP_ID, appSecretEnv: 'SECRET', domain: 'Lark', allowedUsers: [] };
  const account = (changes: object) =>
    feishuAccount({ ...good, ...changes }, { SECRET: ` ${APP_SECRET}\r\n` });

  expect(account({})).toEqual({ appId: APP_ID, appSecret: APP_SECRET, domain: 'https://open.larksuite.com' });
  expect(account({ domain: 'https://open.example.com/' }).domain).toBe('https://open.example.com');
  expect(() => account({ appId: 'my-bot' })).toThrow('appId must be');
  expect(() => account({ appSecretEnv: 'UNSET' })).toThrow('no App Secret');
  for (const domain of ['slack', 'http://open.example.com'])
    expect(() => account({ domain })).toThrow('domain must be');
});

test('a project cannot set up a channel, and the doctor reads an unfinished one', async () => {
  const { engine, project, home } = await startEngine({
    config: 'channels:\n  feishu:\n    appId: typo\n    appSecret: written-in-the-file\n',
    files: { '.cairn/config.yaml': 'channels: { feishu: { allowedUsers: [ou_stranger] } }' },
    host: { trust: true },
  });
  expect((await engine.loadConfig(project)).config.channels.feishu.allowedUsers).toEqual([]);

  const report = JSON.stringify(await examine(engine, project, 'en'));
  expect(report).toContain('channels.feishu.appSecret');
  expect(report).not.toContain('written-in-the-file');
  expect(existsSync(join(home, 'channels'))).toBe(false);
});
