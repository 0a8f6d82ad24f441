import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { describe, expect, test } from 'vitest';
import { ROUTES } from '../../../src-main/server/api/routes';
import { startApi } from '../../support/api-client';
import { callWrite } from '../../support/cli';
import { eventually, latch, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const refused = (status: number, code: string, words = '') => ({
  status,
  body: { error: { code, message: expect.stringContaining(words) } },
});

describe('the REST API', () => {
  test("its document is valid OpenAPI, and a body's schema is its command's", async () => {
    const { api } = await startApi();
    const document = await api.openApi();

    expect(await new Validator().validate(document)).toEqual({ valid: true });
    const { schema } =
      document.paths['/api/sessions/{id}/rewind'].post.requestBody.content['application/json'];
    expect(schema).toMatchObject({ required: ['turn'], properties: { what: { default: 'both' } } });
    expect(schema.properties.id).toBeUndefined();
  });

  test('every route wants the token in a header, and only a stream takes it from the query', async () => {
    const { api, id } = await startApi();
    const paths = [...ROUTES, { method: 'GET', path: '/openapi.json' }, { method: 'GET', path: '/nothing' }];

    for (const { method, path } of paths) {
      const url = `${api.origin}/api${path.replaceAll(/\{\w+\}/g, id)}?token=${api.token}`;
      const response = await fetch(url, { method, headers: { authorization: 'Bearer wrong' } });
      expect([path, response.status, response.headers.get('www-authenticate')]).toEqual([
        path,
        401,
        'Bearer',
      ]);
    }
    const events = `${api.origin}/api/sessions/${id}/events`;
    expect((await fetch(events)).status).toBe(401);
    expect((await fetch(`${events}?token=${api.token}`)).status).toBe(200);
    expect((await fetch(events, { headers: { ...api.headers, origin: 'http://other.test' } })).status).toBe(
      403,
    );
  });

  test('a bad request is told its cause, and changes nothing', async () => {
    const { api, id, events, project } = await startApi();
    const send = (body) => api.request(`POST /sessions/${id}/messages`, body);

    expect(await send('{"text":')).toEqual(refused(400, 'api.notJson'));
    expect(await send(Buffer.from('{"text":"\xe9"}', 'latin1'))).toEqual(
      refused(400, 'api.notJson', 'UTF-8'),
    );
    expect(await send('[]')).toEqual(refused(400, 'error.badInput'));
    expect(await send('['.repeat(1e5) + ']'.repeat(1e5))).toEqual(refused(400, 'error.badInput'));
    expect(await send({ text: 5 })).toEqual(refused(400, 'error.badInput', '$.text'));
    expect(await send({ text: ' ' })).toEqual(refused(400, 'error.messageEmpty'));
    expect(await send({ text: 'x'.repeat(2_000_001) })).toEqual(refused(413, 'error.messageTooLong'));
    expect(await api.request('POST /sessions', { mod: 'plan' })).toEqual(
      refused(400, 'error.badInput', '"mod"'),
    );
    expect(await api.request('POST /sessions', ' '.repeat(2 ** 21))).toEqual(
      refused(413, 'api.tooLarge', '1 MB'),
    );
    expect(await api.request('POST /sessions', { workspace: join(project, 'no') })).toEqual(
      refused(400, 'error.folderMissing'),
    );
    expect(await api.request('GET /sessions/..%2F..')).toEqual(refused(404, 'error.sessionMissing'));
    expect(await api.request('GET /sessions/%')).toEqual(refused(404, 'api.noRoute'));
    expect(await api.request('PUT /sessions')).toEqual(refused(405, 'api.badMethod', 'GET, POST'));
    expect(await api.request(`GET /sessions/${id}/events?after=9`)).toEqual(
      refused(400, 'api.badSeq', '0 to 1'),
    );
    expect(await api.request('POST /approvals/gone', { decision: 'allow' })).toEqual(
      refused(404, 'api.notPending'),
    );

    expect(events()).toHaveLength(1);
    expect(await api.ask('GET /sessions')).toHaveLength(1);
  });

  test('a body that gives no length is refused once it has passed the limit', async () => {
    const { api } = await startApi();
    const body = ReadableStream.from(Array.from({ length: 40 }, () => Buffer.alloc(2 ** 16, ' ')));
    const init = { method: 'POST', headers: api.headers, body, duplex: 'half' };

    expect((await fetch(`${api.origin}/api/sessions`, init)).status).toBe(413);
  });

  test('messages that come at once each get a turn of their own, one after another', async () => {
    const held = latch();
    const { api, id, events, server } = await startApi({
      replies: () => ({ text: 'Done.', hold: held.opened }),
    });
    const texts = ['a', 'b', 'c', 'd', 'e'];

    const deliveries = await Promise.all(
      texts.map((text) => api.ask(`POST /sessions/${id}/messages`, { text })),
    );
    expect(deliveries.filter(({ turn }) => turn)).toEqual([{ turn: 1 }]);
    const { queue, status } = await api.ask(`GET /sessions/${id}`);
    expect([queue.length, status]).toEqual([4, 'running']);
    await api.ask(`DELETE /sessions/${id}/queue/${queue[3].id}`);

    held.open();
    await eventually(() => expect(events('turn.ended')).toHaveLength(4));
    const turns = events().filter(({ type }) => type === 'turn.started' || type === 'turn.ended');
    expect(turns.map(({ turn }) => turn)).toEqual([1, 1, 2, 2, 3, 3, 4, 4]);
    expect(events('turn.started').map(({ queued }) => queued)).toEqual([
      undefined,
      ...queue.slice(0, 3).map((each) => each.id),
    ]);
    expect(server.requests).toHaveLength(4);
  });

  test('a steer reaches the running turn, and a stopped turn can be continued', async () => {
    const held = latch();
    const { api, id, server, events } = await startApi({
      replies: [
        { calls: [{ name: 'list_directory', args: {} }], hold: held.opened },
        { fault: 'stall' },
        { text: 'In French.' },
      ],
    });
    await api.ask(`POST /sessions/${id}/messages`, { text: 'Look' });
    await until(() => server.requests.length === 1);
    await api.ask(`POST /sessions/${id}/steer`, { text: 'Answer in French' });
    held.open();

    await until(() => server.requests.length === 2);
    expect(server.requests[1].text).toContain('Answer in French');
    expect(await api.request(`POST /sessions/${id}/fork`)).toEqual(refused(409, 'error.sessionBusy'));
    await api.ask(`POST /sessions/${id}/stop`);
    expect(events('turn.ended')).toMatchObject([{ turn: 1, outcome: 'stopped' }]);

    await api.ask(`POST /sessions/${id}/continue`);
    await eventually(async () =>
      expect(await api.ask(`GET /sessions/${id}`)).toMatchObject({ status: 'idle', answer: 'In French.' }),
    );
  });

  test('a session is renamed, forked, rewound, deleted and restored', async () => {
    const { engine, api, id, say, project } = await startApi({
      mode: 'edits',
      replies: [{ text: 'Hello.' }, callWrite('a.txt'), { text: 'Written.' }],
    });
    await say('Greet');
    await say('Write');
    await api.ask(`PATCH /sessions/${id}`, { title: 'Notes' });

    const forks = [
      await api.ask(`POST /sessions/${id}/fork`),
      await api.ask(`POST /sessions/${id}/fork`, { turn: 2 }),
    ];
    const copies = await Promise.all(forks.map((fork) => api.ask(`GET /sessions/${fork.id}`)));
    expect(copies).toMatchObject([{ title: 'Notes', answer: 'Written.' }, { answer: 'Hello.' }]);

    const file = join(project, 'a.txt');
    writeFileSync(file, 'mine');
    expect((await api.ask(`POST /sessions/${id}/rewind`, { turn: 2 })).kept.names).toEqual(['a.txt']);
    expect((await api.ask(`GET /sessions/${id}`)).answer).toBe('Hello.');
    await api.ask(`POST /sessions/${id}/rewind/undo`);
    await api.ask(`POST /sessions/${id}/rewind`, { turn: 2, overwrite: true });
    expect(existsSync(file)).toBe(false);

    // A window's views look a session up again as soon as it changes.
    engine.sessions.on('changed', (changed) => void engine.sessions.get(changed).catch(() => {}));
    const stream = await api.listen(id);
    await api.ask(`DELETE /sessions/${id}`);
    await until(() => !stream.isOpen);
    expect(await api.ask('GET /sessions')).toHaveLength(2);
    await api.ask(`POST /sessions/${id}/restore`);
    expect(await api.ask('GET /sessions')).toContainEqual(
      expect.objectContaining({ id, workspace: project }),
    );
  });

  test('a misspelt field in an answer is refused, and does not pass for one left out', async () => {
    const { api } = await startApi();
    const answers = [
      await api.request('POST /questions/any', { choosen: [0] }),
      await api.request('POST /approvals/any', { decision: 'deny', mesage: 'Use the other file' }),
    ];
    expect(answers.map(({ body }) => body.error.message)).toEqual([
      expect.stringContaining('choosen'),
      expect.stringContaining('mesage'),
    ]);
  });

  test('a question is listed and answered, and an approval that nobody answers is denied', async () => {
    const question = { name: 'ask_user', args: { question: 'Which?', options: ['Tea', 'Coffee'] } };
    const { api, id, server } = await startApi({ replies: [{ calls: [question] }, { text: 'Coffee.' }] });
    const stream = await api.listen(id);
    await api.ask(`POST /sessions/${id}/messages`, { text: 'Ask' });

    const asked = (await stream.next(({ type }) => type === 'question')).question;
    expect(await api.ask(`GET /questions?session=${id}`)).toEqual([asked]);
    expect(await api.ask('GET /sessions')).toMatchObject([{ status: 'waiting' }]);
    await api.ask(`POST /questions/${encodeURIComponent(asked.id)}`, { chosen: [1] });
    await stream.next(({ type }) => type === 'turn.ended');
    expect(server.requests[1].results[0]).toContain('Coffee');

    const brief = await startApi({
      host: { approvalTimeoutMs: 1 },
      replies: [callWrite('a.txt'), { text: 'No.' }],
    });
    await brief.say('Write');
    expect(brief.events('call.finished')).toMatchObject([{ outcome: 'denied' }]);
  });

  test('a changed or broken config leaves the running turn alone, and holds for the next', async () => {
    const held = latch();
    const look = { calls: [{ name: 'list_directory', args: {} }] };
    const { api, id, home, say, events, server } = await startApi({
      replies: [{ ...look, hold: held.opened }, { text: 'Seen.' }, look],
    });
    const first = say('Look');
    await until(() => server.requests.length === 1);

    await api.ask('PATCH /config', { maxSteps: 1 });
    const config = readFileSync(join(home, 'config.yaml'));
    writeFiles(home, { 'config.yaml': 'maxSteps: [' });
    await api.ask('POST /config/reload');
    expect((await api.ask('GET /config')).problem.message.key).toBe('error.config');
    held.open();
    await first;
    expect(await api.request(`POST /sessions/${id}/messages`, { text: 'Hi' })).toEqual(
      refused(400, 'error.config', 'config.yaml'),
    );

    writeFiles(home, { 'config.yaml': config });
    await say('Look again');
    expect(events('turn.ended').map(({ outcome }) => outcome)).toEqual(['answered', 'limit']);
  });

  test('the set-up can be read and changed, and no answer holds the key', async () => {
    const { api, project, env } = await startApi({
      files: { '.agents/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies\n---\nTidy up.' },
    });
    const names = async (line: string) => (await api.ask(line)).map(({ name }) => name);

    const config = await api.ask('GET /config');
    expect(config).toMatchObject({ model: 'test-model', providers: [{ hasKey: true }] });
    expect(JSON.stringify(config)).not.toContain(env.CAIRN_API_KEY);
    expect(await api.ask('GET /health')).toMatchObject({ status: 'ok', running: 0 });
    expect(await api.ask('GET /models')).toMatchObject([{ models: ['test-model'], problem: null }]);
    expect(await names('GET /skills')).not.toContain('tidy');
    expect(await names(`GET /skills?folder=${encodeURIComponent(project)}`)).toContain('tidy');
    expect((await api.ask('POST /slash', { text: '/help' })).report.title).toBeTruthy();

    await api.ask('POST /mcp', { text: '{"mcpServers":{"notes":{"command":"notes-server"}}}' });
    const { tools, prefixes } = await api.ask('GET /tools');
    expect([tools.map(({ name }) => name), prefixes]).toEqual([
      expect.arrayContaining(['bash']),
      ['mcp__notes__'],
    ]);
    await api.ask('POST /mcp/notes/disable');
    expect(await api.ask('GET /mcp')).toMatchObject([{ name: 'notes', status: 'off' }]);

    const fact = { type: 'user', description: 'Drinks', body: 'Prefers 茶.' };
    await api.ask('PUT /memory/user/drinks', `\uFEFF${JSON.stringify(fact)}`);
    expect(await api.request('PUT /memory/user/drinks', fact)).toEqual(refused(409, 'memory.changed'));
    expect(await names('GET /memory')).toEqual(['drinks']);
    expect(await api.ask('GET /memory/user/drinks')).toMatchObject(fact);
    await api.ask('DELETE /memory/user/drinks');
    expect(await api.request('GET /memory/user/drinks')).toEqual(refused(404, 'memory.missing'));
  });
});
