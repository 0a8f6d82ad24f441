import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openWindow, readEvents, runTurn } from '../../../support/engine';
import {
  claude,
  CLAUDE_WORK,
  claudeLog,
  codex,
  CODEX_WORK,
  codexLog,
  jsonLines,
  otherAgentsHome,
  START,
} from '../../../support/other-agents';
import { chatOf, startImport } from './setup';

const eventsOf = (session, type: string) =>
  readEvents(session.log.path).filter((event) => event.type === type);

/** A Zstandard frame of one stored block. */
function packed(text: string) {
  const bytes = Buffer.from(text);
  const block = Buffer.alloc(3);
  block.writeUIntLE((bytes.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), block, bytes]);
}

describe('Claude Code', () => {
  test('a session keeps its times, folder, title, calls and images, and nothing that it was allowed or paid', async () => {
    const { write, run, only, project, server } = await startImport();
    write({ [claude.path('a')]: claudeLog(project, CLAUDE_WORK) });

    expect(await run()).toMatchObject({ added: 1, damagedLines: 0, failed: 0 });
    const session = await only();
    expect(await chatOf(session)).toEqual([
      'user: The total is wrong',
      'file total.js: ok',
      'terminal npm test: error',
      'diff total.js: ok',
      'text : ok',
      'reply: The tax was subtracted. It is added now.',
      'imported',
    ]);
    expect(session.state).toMatchObject({
      title: 'Fix the order total',
      workspace: project,
      updatedAt: START + 14_000,
      mode: 'normal',
      grants: [],
      spend: { cost: 0, unpriced: 0, requests: 0 },
      ended: { outcome: 'answered' },
    });
    expect(eventsOf(session, 'call.finished')).toMatchObject([
      { exitCode: 1 },
      { output: '1|return price - tax;' },
      { diff: { added: 1, removed: 1 } },
      { images: [{ mediaType: 'image/png' }] },
    ]);
    expect(session.log.progress.damagedLines).toBe(0);
    expect(server.requests).toEqual([]);
  });

  test('only the live branch comes, through a compaction, and no subagent’s log', async () => {
    const { write, run, only, project, engine, server } = await startImport();
    const side = claudeLog(project, [claude.user('Search', { isSidechain: true })]);
    write({
      [claude.path('a')]: claudeLog(project, [
        { type: 'summary', summary: 'Of another session', leafUuid: 'elsewhere' },
        claude.user('First'),
        claude.text('Forgotten answer', { uuid: 'fork' }),
        claude.user('Dead end'),
        claude.text('Dead answer'),
        claude.user('<command-name>/review</command-name>\n<command-args>cart</command-args>', {
          parentUuid: 'fork',
        }),
        claude.text('Reviewed', { uuid: 'last' }),
        { type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: 'last' },
        claude.user('We reviewed the cart.', { isCompactSummary: true }),
        claude.user('Third'),
        claude.user('[Request interrupted by user]'),
      ]),
      [claude.path('agent-1')]: side,
      [claude.path('sidechain')]: side,
      [claude.path('a/subagents/agent-2')]: claudeLog(project, [claude.user('Search')]),
    });

    await run();
    const session = await only();
    expect(session.state.title).toBe('First');
    expect(await chatOf(session)).toEqual([
      'user: First',
      'reply: Forgotten answer',
      'user: /review cart',
      'reply: Reviewed',
      'compaction',
      'user: Third',
      'end',
      'imported',
    ]);

    server.play({ text: 'Going on.' });
    expect(await runTurn(engine, session)).toEqual({ outcome: 'answered' });
    const sent = JSON.stringify(server.requests[0].body);
    expect(sent).toContain('We reviewed the cart.');
    expect(sent).not.toContain('Forgotten answer');
  });

  test('a damaged line costs only itself, whatever the line ends are', async () => {
    const { write, run, only, project } = await startImport();
    const lines = claudeLog(
      project,
      ['One', 'Two', 'Three'].flatMap((word) => [claude.user(word), claude.text(`${word}!`)]),
    ).split('\n');
    write({ [claude.path('a')]: `\uFEFF${lines.with(3, lines[3].slice(0, 40)).join('\r\n')}[1]` });

    expect(await run()).toMatchObject({ added: 1, damagedLines: 2 });
    expect(await chatOf(await only())).toEqual([
      'user: One',
      'reply: One!',
      'user: Two',
      'end',
      'user: Three',
      'reply: Three!',
      'imported',
    ]);
  });
});

describe('Codex', () => {
  const CHAT = [
    'user: Rename the heading',
    'terminal grep -n h2 menu.html: error',
    'diff menu.html: ok',
    'reply: Renamed.',
    'imported',
  ];

  test('a session comes from CODEX_HOME with its name, without what Codex added, took back or delegated', async () => {
    const { write, run, only, project, userHome, another } = await startImport();
    const rolledBack = [
      codex.user('Never mind'),
      codex.text('No'),
      codex.event({ type: 'thread_rolled_back', num_turns: 1 }),
    ];
    write({
      'moved/archived_sessions/rollout-2026-03-04T09-00-00-a.jsonl': codexLog({ cwd: project }, [
        ...CODEX_WORK,
        ...rolledBack,
      ]),
      'moved/sessions/rollout-2026-03-04T09-00-00-b.jsonl': codexLog(
        { source: { subagent: 'review' } },
        CODEX_WORK,
      ),
      'moved/session_index.jsonl': jsonLines([{ id: 'a', thread_name: 'Menu' }]),
    });

    const { env } = await another();
    await run({ on: await another({ env: { ...env, CODEX_HOME: join(userHome, 'moved') } }) });
    const session = await only();
    expect(await chatOf(session)).toEqual(CHAT);
    expect(session.state).toMatchObject({ title: 'Menu', workspace: project });
    expect(eventsOf(session, 'step.started')[0]).toMatchObject({ provider: 'Codex', model: 'gpt-5.2' });
  });

  test('a call that Codex could not run is a failed one', async () => {
    const { write, run, only, project } = await startImport();
    const results = [
      'unsupported call: update_plan',
      'failed to parse function arguments: x',
      'Plan updated',
    ];
    const calls = results.flatMap((text, id) => [
      codex.call(`c${id}`, 'update_plan', {}),
      codex.result(`c${id}`, text),
    ]);
    write({ [codex.path('a')]: codexLog({ cwd: project }, [codex.user('Plan it'), ...calls]) });

    await run();
    expect(eventsOf(await only(), 'call.finished').map(({ outcome }) => outcome)).toEqual([
      'error',
      'error',
      'ok',
    ]);
  });

  test('a compressed file is the same session, and one that is cut short keeps its start', async () => {
    const { write, run, only, imported, project, userHome } = await startImport();
    const log = codexLog({ cwd: project }, CODEX_WORK);
    write({ [`${codex.path('a')}.zst`]: Buffer.concat([packed(log), packed(log).subarray(0, 50)]) });
    expect(await run()).toMatchObject({ added: 1, damagedLines: 1 });
    expect(await chatOf(await only())).toEqual(CHAT);

    rmSync(join(userHome, `${codex.path('a')}.zst`));
    write({ [codex.path('a')]: log });
    expect(await run()).toMatchObject({ added: 0, grown: 0, split: 0 });
    expect(await imported()).toHaveLength(1);
  });

  test('a message in the middle of a task joins its turn, and an encrypted summary drops nothing', async () => {
    const { write, run, only, project, engine, server } = await startImport();
    write({
      [codex.path('a')]: codexLog({ cwd: project }, [
        codex.event({ type: 'task_started' }),
        codex.user('Count the orders'),
        codex.call('c', 'exec_command', { cmd: 'cat orders' }),
        codex.result('c', `${'order '.repeat(500)}THE END`),
        codex.user('Only this year’s'),
        { type: 'compacted', payload: { message: '' } },
        codex.text('500'),
      ]),
    });

    await run();
    const session = await only();
    expect(session.state.turn).toBe(1);
    server.play({ text: 'Yes.' });
    await runTurn(engine, session, 'Sure?');

    const sent = JSON.stringify(server.requests[0].body);
    expect(sent).toMatch(/Count the orders.*order order.*Only this year’s/);
    expect(sent).not.toContain('THE END');
  });

  test('a thread that was reverted is read from both of its files', async () => {
    const { write, run, only, project } = await startImport();
    const kept = [codex.user('One'), codex.text('One!')];
    const base = { thread_id: 'a', end_byte_offset: codexLog({ cwd: project }, kept).length };
    write({
      [codex.path('a')]: codexLog({ cwd: project }, [...kept, codex.user('Reverted')]),
      [codex.path('a_0')]: codexLog(
        { cwd: project, history_base: base },
        [codex.user('Two'), codex.text('Two!')],
        START + 9000,
      ),
    });

    await run();
    expect(await chatOf(await only())).toEqual([
      'user: One',
      'reply: One!',
      'user: Two',
      'reply: Two!',
      'imported',
    ]);
  });
});

describe('an imported session', () => {
  // The scripted server refuses what the vendors refuse, such as a call without its result or an id used twice.
  test.each(['openai', 'openai-responses', 'anthropic'])(
    'goes on over %s, also with its folder gone',
    async (protocol) => {
      const { write, run, imported, engine, server, project } = await startImport({ protocol });
      write({
        [claude.path('a')]: claudeLog(project, [
          ...CLAUDE_WORK,
          claude.user('More'),
          claude.call('m9', 'open', 'Bash', {}),
        ]),
        [codex.path('b')]: codexLog({ cwd: join(project, 'gone') }, [
          ...CODEX_WORK,
          codex.result('stray', 'x'),
        ]),
      });
      await run();

      const sessions = await imported();
      expect(sessions.map(({ state }) => state.workspace)).toEqual([project, null]);
      for (const session of sessions) {
        server.play({ text: 'Going on.' });
        expect(await runTurn(engine, session, 'And now?')).toEqual({ outcome: 'answered' });

        const sent = JSON.stringify(server.requests.at(-1).body);
        expect(sent).toMatch(/imported from (Claude Code|Codex), another agent/);
        expect(sent).toMatch(/price \+ tax|Our menu/);
        expect(sent).not.toContain('FOREIGN-SIGNATURE');
      }
    },
  );

  test('that is larger than the window is compacted before it is sent', async () => {
    const { write, run, only, engine, server, project } = await startImport({
      config: 'contextWindow: 16000',
    });
    const turns = Array.from({ length: 60 }, (_, index) => [
      codex.user(`Part ${index}`),
      codex.text('word '.repeat(800)),
    ]);
    write({ [codex.path('a')]: codexLog({ cwd: project }, turns.flat()) });
    await run();

    server.play({ text: 'Sixty parts were written.' }, { text: 'Going on.' });
    expect(await runTurn(engine, await only(), 'And now?')).toEqual({ outcome: 'answered' });
    for (const { body } of server.requests) expect(JSON.stringify(body).length).toBeLessThan(16_000 * 4);
  });

  test('has the known keys masked everywhere', async () => {
    const key = 'relay-key-0123456789';
    const { write, run, only, project } = await startImport({ host: { env: { RELAY_KEY: key } } });
    write({
      '.codex/config.toml': otherAgentsHome(project)['.codex/config.toml'],
      [claude.path('a')]: claudeLog(project, [
        { type: 'custom-title', customTitle: key },
        claude.user(`${key} header-secret-0123456789`),
        claude.call('m', 'w', 'Write', { file_path: key, content: key }),
        claude.result('w', key, { toolUseResult: { structuredPatch: [{ lines: [`+${key}`] }] } }),
        claude.text(key),
        claude.user(key, { isCompactSummary: true }),
      ]),
    });

    await run();
    const log = readFileSync((await only()).log.path, 'utf8');
    expect(log).toContain('[key hidden]');
    expect(log).not.toContain('0123456789');
  });

  test('is found and exported, is no news, costs no review, and does not offer its files back', async () => {
    const { write, run, only, engine, server, project } = await startImport({
      host: { outlivesTurns: true },
    });
    const { view, send } = await openWindow(engine);
    const sidebar = await view('sidebar', '50');
    write({
      [claude.path('a')]: claudeLog(
        project,
        [...CLAUDE_WORK, claude.text('word '.repeat(900))],
        Date.now() + 1000,
      ),
    });

    await run();
    const session = await only();
    await expect
      .poll(() => sidebar().sessions.find(({ id }) => id === session.id))
      .toMatchObject({ isUnread: false, status: 'idle' });

    engine.reviewer.onReturn(session);
    await engine.reviewer.settled();
    expect(server.requests).toEqual([]);

    const hits = await view('search', 'subtracted');
    await expect.poll(() => JSON.stringify(hits())).toContain(session.id);

    const { exportOf } = await import('../../../../core/view-models/export-session');
    let text = '';
    for await (const piece of exportOf(engine, session, 'markdown', 'en')) text += piece;
    expect(text).toMatch(/# Claude Code[^]*npm test[^]*Imported from Claude Code/);

    server.play({ text: 'Going on.' }, { text: '{}' });
    await runTurn(engine, session, 'Hi');
    expect(await send('rewind.preview', { id: session.id, turn: 1 })).toMatchObject({
      isImported: true,
      groups: [],
    });
    expect(await send('rewind.preview', { id: session.id, turn: 2 })).toMatchObject({ isImported: false });
  });
});
