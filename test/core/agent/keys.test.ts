import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, openWindow, startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const KEYS = {
  inUse: 'sk-in-use-0123456789',
  longer: 'sk-in-use-0123456789-SUFFIX',
  named: 'sk-named-0123456789',
  stored: 'sk-stored-0123456789',
};
const ANY_KEY = /0123456789|SUFFIX/;
const ALL = Object.values(KEYS).join(' ');

test('no key reaches the log, the model or a window, whichever way it comes in', async () => {
  const { engine, session, server, ask } = await startEngine({
    config: 'providers: {work: {baseUrl: "https://work.example/v1", apiKeyEnv: WORK_KEY}}',
    files: { 'notes.txt': `old ${ALL}\n`, 'AGENTS.md': ALL },
    host: {
      env: { CAIRN_API_KEY: KEYS.inUse, OPENAI_API_KEY: KEYS.longer, WORK_KEY: KEYS.named },
      approve: async () => ({ decision: 'defer' }),
    },
    replies: [
      {
        calls: [
          { name: 'read_file', args: { file_path: 'notes.txt' } },
          { name: 'grep', args: { pattern: 'old' } },
          { name: 'edit_file', args: { file_path: 'notes.txt', old_string: 'old', new_string: 'new' } },
        ],
      },
      { status: 401, body: { error: { message: `Wrong key ${KEYS.inUse}` } } },
    ],
  });
  await engine.secrets.set('work@https://work.example', KEYS.stored);
  const window = await openWindow(engine);
  await Promise.all([
    window.view('settings'),
    window.view('sidebar', '9'),
    window.view('step', `${session.id}/1`),
  ]);
  const [approvals, chat] = [
    await window.view('approvals', session.id),
    await window.view('chat', `${session.id}/0`),
  ];

  const ended = ask(`My keys are ${ALL}`);
  await eventually(() => expect(approvals().pending).toHaveLength(1));
  await window.send('approval.answer', {
    id: approvals().pending[0].request.id,
    answer: { decision: 'allow' },
  });
  await ended;
  await eventually(() => expect(chat().items.at(-1).kind).toBe('end'));

  expect(server.requests[1].results[0]).toContain('[key hidden]');
  expect(readFileSync(session.log.path, 'utf8')).not.toMatch(ANY_KEY);
  expect(JSON.stringify([window.received, server.requests.map(({ body }) => body)])).not.toMatch(ANY_KEY);
});

test("no key reaches a child's environment, also one that another key has overridden", async () => {
  const { call, project, server, home, env } = await startEngine({ mode: 'bypass' });
  const config = `providers: {work: {baseUrl: "${server.url}", apiKeyEnv: WORK_KEY}}`;
  writeFiles(home, { 'config.yaml': config });

  // The engine reads this very object at each turn.
  Object.assign(env, {
    CAIRN_BASE_URL: '',
    WORK_KEY: KEYS.named,
    HEADER: `Bearer ${KEYS.named}`,
    ANTHROPIC_API_KEY: 'short',
    ELECTRON_RUN_AS_NODE: '1',
    ORDINARY: 'kept',
  });
  await call('bash', { command: 'env > env.txt' });

  const seen = readFileSync(`${project}/env.txt`, 'utf8');
  expect(seen).toContain('ORDINARY=kept');
  expect(seen).not.toMatch(/^(WORK_KEY|HEADER|CAIRN_API_KEY|ANTHROPIC_API_KEY|ELECTRON_RUN_AS_NODE)=/m);
});
