import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runTurn } from '../../../support/engine';
import { claude, claudeLog, jsonLines, START } from '../../../support/other-agents';
import { writeFiles } from '../../../support/scratch';
import { chatOf, startImport } from './setup';

const json = JSON.stringify;
const FIRST = [claude.user('One'), claude.text('One!', { uuid: 'one' })];
const SECOND = [claude.user('Two'), claude.text('Two!')];

/** These lines are outside the tree of messages. */
const queue = (operation: string, content?: string, reason?: string) =>
  json({ type: 'queue-operation', operation, content, reason });
const attached = (prompt: string, more = {}) => ({
  type: 'attachment',
  attachment: { type: 'queued_command', prompt, ...more },
});

async function chatAfter(records: unknown[]) {
  const { write, run, only, project } = await startImport();
  write({ [claude.path('a')]: claudeLog(project, records) });
  await run();
  return chatOf(await only());
}

test('a message that was typed during a turn comes once, however it was recorded', async () => {
  const step = (id: string, ...between: unknown[]) => [
    claude.call(id, id, 'Bash', { command: id }),
    claude.result(id, 'Done'),
    ...between,
  ];
  const chat = await chatAfter([
    claude.user('Start'),
    ...step('a', queue('enqueue', 'Only queued'), queue('enqueue', 'Also'), queue('remove'), queue('remove')),
    ...step('b', queue('enqueue', 'Both'), queue('remove', 'Both', 'absorbed_mid_turn'), attached('Both')),
    ...step('c', queue('enqueue', '[Pasted text #1]'), attached('Pasted'), queue('remove')),
    ...step('d', queue('enqueue', 'Taken back'), queue('popAll'), json(attached('With no id'))),
    ...step('e', queue('enqueue', 'Pulled'), queue('remove', 'Pulled', 'pulled_back')),
    ...step('f', attached('From another session', { origin: { kind: 'peer' } })),
    queue('enqueue', 'Next turn'),
    claude.text('Finished'),
    queue('dequeue'),
    claude.user('Next turn'),
    ...step('g', attached('Last of all')),
  ]);

  expect(chat.flatMap((line) => /^user: (.*)/.exec(line)?.[1] ?? [])).toEqual([
    'Start',
    'Only queued',
    'Also',
    'Both',
    'Pasted',
    'With no id',
    'Next turn',
    'Last of all',
  ]);
});

test('closing an older terminal on the session does not cut off the work done since', async () => {
  const exit = claude.user('<command-name>/exit</command-name>', { parentUuid: 'one' });
  const bye = claude.user('<local-command-stdout>Bye!</local-command-stdout>');
  expect(await chatAfter([...FIRST, ...SECOND, exit, bye])).toContain('reply: Two!');
});

test('a command that had no answer yet at one import is there after the next', async () => {
  const { write, run, only, project } = await startImport();
  const typed = [...FIRST, claude.user('<command-name>/review</command-name>')];

  for (const records of [typed, [...typed, claude.text('Reviewed')]]) {
    write({ [claude.path('a')]: claudeLog(project, records) });
    await run();
  }
  expect((await chatOf(await only())).slice(2)).toEqual(['user: /review', 'reply: Reviewed', 'imported']);
});

test('of one session in several files, no turn is lost, whichever file is the newest', async () => {
  const { write, run, imported, project, userHome } = await startImport();
  const place = (folder: string, text: string, second: number) => {
    const path = `.claude/projects/${folder}/a.jsonl`;
    write({ [path]: text });
    utimesSync(join(userHome, path), START / 1000 + second, START / 1000 + second);
  };
  const replies = async () => (await Promise.all((await imported()).map(chatOf))).map((chat) => chat.at(-2));

  place('whole', claudeLog(project, [...FIRST, ...SECOND]), 1);
  place('backup', claudeLog(project, FIRST), 2);
  place('title', jsonLines([{ type: 'custom-title', customTitle: 'Work' }]), 3);
  expect(await run()).toMatchObject({ added: 1, grown: 0, split: 0 });
  expect(await replies()).toEqual(['reply: Two!']);

  const other = [claude.user('Other', { uuid: 'x' }), claude.text('And'), claude.text('Other!')];
  place('backup', claudeLog(project, [...FIRST, ...other]), 0);
  expect(await run()).toMatchObject({ added: 0, split: 1 });
  expect(await replies()).toEqual(['reply: Other!', 'reply: Two!']);
  expect(await run()).toMatchObject({ total: 0 });
});

test('the keys in the other agents’ own files are masked, and the names beside them are not', async () => {
  const { write, run, only, project, found, engine, server } = await startImport();
  const key = (name: string) => `${name}-0123456789`;
  const own = {
    '.claude/settings.json': json({
      env: { ANTHROPIC_AUTH_TOKEN: key('relay') },
      apiKeyHelper: '~/bin/key2.sh',
    }),
    '.claude/.credentials.json': json({ claudeAiOauth: { refreshToken: key('login') } }),
    '.claude.json': json({ mcpServers: { a: { headers: { Authorization: `Bearer ${key('server')}` } } } }),
    '.codex/auth.json': json({ OPENAI_API_KEY: key('codex') }),
    '.codex/config.toml': `[model_providers.a]\nbase_url = "https://a.example?v=1"\nenv_key = "RELAY_2_API_KEY"
      http_headers = { X-Relay = "sk-${key('header')}" }`,
  };
  const projects = { '.mcp.json': json({ mcpServers: { b: { env: { SHOP_TOKEN: key('shop') } } } }) };
  const shown = Object.values({ ...own, ...projects }).join('\n');

  writeFiles(project, projects);
  write({ ...own, [claude.path('a')]: claudeLog(project, [claude.user(shown), claude.text('Seen')]) });
  await run();

  const log = readFileSync((await only()).log.path, 'utf8');
  expect(log).not.toContain('0123456789');
  expect(log).toMatch(/bin\/key2\.sh.*RELAY_2_API_KEY/);
  expect((await found()).agents[1]).toMatchObject({
    providers: [{ headers: [] }],
    lost: [{ name: 'model_providers.a.base_url?…' }, { name: 'model_providers.a.http_headers.X-Relay' }],
  });

  // The settings are also masked when Cairn's own tools come across them.
  writeFiles(project, { 'notes.txt': ['relay', 'server', 'header'].map((name) => `sk-${key(name)}`).join() });
  server.play({ calls: [{ name: 'read_file', args: { file_path: 'notes.txt' } }] }, { text: 'Read.' });
  await runTurn(engine, await only(), 'Read it');
  expect(json(server.requests[1].body.messages.at(-1))).toContain(
    'sk-[key hidden],sk-[key hidden],[key hidden]',
  );
});
