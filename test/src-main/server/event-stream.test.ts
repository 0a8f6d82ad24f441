import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { apiClient, check, startApi } from '../../support/api-client';
import { callWrite, setUpCli } from '../../support/cli';
import { walkThrough } from '../../support/front-end-journey';
import { eventually, latch, readEvents, runTurn, until } from '../../support/engine';

const isEnd = ({ type }) => type === 'turn.ended';

describe('the event stream', () => {
  test('the journey passes through the API of the built daemon, across a SIGTERM', async () => {
    const cli = await setUpCli();
    const env = { CAIRN_SERVE_TOKEN: 'a+lasting/token=0123456789' };
    const start = async () => {
      const running = cli.start(['serve', '--port', '0'], { env });
      await until(() => running.seen.stdout.includes('\n'));
      return { running, api: apiClient(running.seen.stdout.trim()) };
    };

    let { running, api } = await start();
    const { id } = await api.ask('POST /sessions', { workspace: cli.project });
    let stream = await api.listen(id);
    const seen = [];

    await walkThrough(
      {
        send: (text) => api.ask(`POST /sessions/${id}/messages`, { text }),
        stop: () => api.ask(`POST /sessions/${id}/stop`),
        sees: (text) => stream.next(({ blocks }) => blocks?.[0].text === text),
        async answer(file, decision) {
          const { request } = await stream.next((event) => event.request?.detail.includes(file));
          expect(await api.ask('GET /approvals')).toEqual([request]);
          await api.ask(`POST /approvals/${encodeURIComponent(request.id)}`, { decision });
        },
        async resume() {
          running.child.kill('SIGTERM');
          expect((await running.ended).code).toBe(0);
          seen.push(...stream.numbered());
          ({ running, api } = await start());
          stream = await api.listen(id, { after: seen.at(-1).seq, over: 'ws' });
        },
      },
      cli,
    );
    expect(api.token).toBe(env.CAIRN_SERVE_TOKEN);

    // A client sees the turn that a shutdown cuts short come to its end.
    cli.server.play({ text: 'Hm', fault: 'stall' });
    await api.ask(`POST /sessions/${id}/messages`, { text: `Think of ${api.token}` });
    await stream.next(({ type, text }) => type === 'delta' && text === 'Hm');
    running.child.kill('SIGTERM');
    await until(() => !stream.isOpen);

    expect(stream.events.at(-1)).toMatchObject({ type: 'turn.ended', outcome: 'interrupted' });
    expect([...seen, ...stream.numbered()]).toEqual(readEvents(cli.logPath(id)));
    expect(cli.filesHolding(api.token)).toEqual([]);
  });

  test('50 sessions at once lose and reorder no event, though every client reconnects in mid-turn', async () => {
    const allRunning = latch();
    const { api, project, home, server } = await startApi({
      files: { 'a.txt': 'a' },
      replies: ({ results, body }) => {
        if (server.requests.length === 50) allRunning.open();
        const name = JSON.stringify(body.messages).match(/Task \d+/)[0];
        const calls = [{ name: 'read_file', args: { file_path: 'a.txt' } }];
        return results.length === 0
          ? { reasoning: 'Hm', text: 'Reading', calls, hold: allRunning.opened }
          : { text: `${name} is done` };
      },
    });

    const follow = async (_, index: number) => {
      const { id } = await api.ask('POST /sessions', { workspace: project });
      const [over, then] = index % 2 ? ['sse', 'ws'] : ['ws', 'sse'];
      const first = await api.listen(id, {
        over,
        onEvent: ({ seq }) => seq === 2 + (index % 9) && first.close(),
      });
      await api.ask(`POST /sessions/${id}/messages`, { text: `Task ${index}` });
      await until(() => !first.isOpen);

      const second = await api.listen(id, { over: then, after: first.numbered().at(-1).seq });
      await second.next(isEnd);

      const events = [...first.numbered(), ...second.numbered()];
      expect(events).toEqual(readEvents(join(home, 'sessions', id, 'log.jsonl')));
      expect(events.map(({ seq }) => seq)).toEqual(events.map((_event, place) => place + 1));
      expect(events.at(-2).blocks[0].text).toBe(`Task ${index} is done`);
    };
    await Promise.all(Array.from({ length: 50 }, follow));
  });

  test('text comes live as deltas, a late client is told of open approvals, and all fits the document', async () => {
    const { api, id } = await startApi({ replies: [{ text: 'One\n\ndata: two', ...callWrite('a.txt') }] });
    const early = await api.listen(id);
    await api.ask(`POST /sessions/${id}/messages`, { text: 'Write' });
    const approval = await early.next(({ type }) => type === 'approval');

    const deltas = early.events.filter(({ type }) => type === 'delta');
    expect(deltas.map(({ text }) => text).join('')).toBe('One\n\ndata: two');
    expect(await (await api.listen(id)).next(({ type }) => type === 'approval')).toEqual(approval);

    const { Event } = (await api.openApi()).components.schemas;
    for (const event of early.events) check(Event, event);
  });

  test('a turn that another process runs is streamed too', async () => {
    const { api, id, another, events } = await startApi({ replies: [{ text: 'Elsewhere.' }] });
    await api.ask('GET /health');
    const stream = await api.listen(id);

    const other = await another();
    await runTurn(other, await other.sessions.get(id), 'Go');
    await eventually(() => expect(stream.numbered()).toEqual(events()));
  });

  test('a client that stops reading is dropped, and then loses nothing by resuming', async () => {
    const { api, id, session, engine } = await startApi();
    const listening = () => engine.approvals.listenerCount('asked');
    const before = listening();

    const request = get(`${api.origin}/api/sessions/${id}/events`, { headers: api.headers });
    const [response] = await once(request, 'response');
    response.pause().on('error', () => {});
    await until(() => listening() === before + 1);

    await session.withLock(async () => {
      for (let count = 0; count < 24; count++)
        session.log.append({ type: 'context.note', turn: 0, topic: 'big', text: 'x'.repeat(2 ** 20) });
    });
    await until(() => listening() === before);

    const stream = await api.listen(id, { over: 'ws' });
    await stream.next(({ seq }) => seq === 25);
    expect(stream.numbered()).toHaveLength(25);
  });
});
