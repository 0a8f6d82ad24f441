import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import type { Answer, Approve } from '../../../../core/permissions/approval-broker';
import { openWindow, refusalOf, startEngine, testTool, until, type Options } from '../../../support/engine';
import { missingPrograms } from '../../../support/programs';

const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });
const write = (file_path: string, content = 'new\n') => ({
  name: 'write_file',
  args: { file_path, content },
});
const edit = (file_path: string, old_string: string, new_string: string) => ({
  name: 'edit_file',
  args: { file_path, old_string, new_string },
});
const bash = (command: string, description?: string) => ({ name: 'bash', args: { command, description } });

const NO_SANDBOX = Boolean(missingPrograms('bwrap', 'socat'));
const OFFERED = NO_SANDBOX ? 'edits' : 'auto';
const ALLOW = { decision: 'allow' } as const;
const DENY = { decision: 'deny' } as const;
const WORK = { decision: 'work-in-folder' } as const;

/** An engine whose user gives these answers in turn, and then leaves each request waiting. */
async function answering(answers: Answer[], options: Options = {}) {
  const approve = vi.fn<Approve>(async () => answers.shift() ?? { decision: 'defer' });
  const context = await startEngine({ ...options, host: { ...options.host, approve } });
  const asked = () => approve.mock.calls.map(([request]) => request);

  return {
    ...context,
    asked,
    question: (index: number) => until(() => asked()[index]),
    text: (path: string) => readFileSync(join(context.project, path), 'utf8'),
    outcomes: async (...calls) => (await context.calls(...calls)).map(({ outcome }) => outcome).join(' '),
    audited: () =>
      readFileSync(join(context.home, 'audit.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

describe("a step's edits", () => {
  const files = { 'a.txt': 'one\n', 'b.txt': 'b\n' };

  test('are one question, in which each builds on those before it', async () => {
    const { outcomes, asked, text, audited } = await answering([ALLOW], { files });
    const calls = [edit('a.txt', 'one', 'two'), read('b.txt'), write('c.txt'), edit('a.txt', 'two', 'three')];

    expect(await outcomes(...calls, edit('c.txt', 'new', 'newer'))).toBe('ok ok ok ok ok');
    expect([text('a.txt'), text('c.txt')]).toEqual(['three\n', 'newer\n']);
    expect(asked()).toHaveLength(1);
    expect(asked()[0].rules).toEqual(['Edit(/a.txt)', 'Edit(/c.txt)']);
    expect(
      asked()[0].edits.map(({ card, diff }) => [card.label.key, card.subject, ...diff.hunks[0].lines]),
    ).toEqual([
      ['tool.edit_file', 'a.txt', '-one', '+two'],
      ['tool.create', 'c.txt', '+new'],
      ['tool.edit_file', 'a.txt', '-two', '+three'],
      ['tool.edit_file', 'c.txt', '-new', '+newer'],
    ]);
    expect(audited().filter(({ by }) => by === 'user')).toHaveLength(4);
  });

  test('are all denied by one no', async () => {
    const { outcomes, asked, project } = await answering([DENY]);

    expect(await outcomes(write('a'), write('b'), write('c'))).toBe('denied denied denied');
    expect(asked()).toHaveLength(1);
    expect(readdirSync(project)).toEqual([]);
  });

  test('leave a file alone that was changed meanwhile, and change the others', async () => {
    const { outcomes, question, engine, project, text } = await answering([], { files });
    const ended = outcomes(
      edit('b.txt', 'b', 'B'),
      edit('a.txt', 'one', 'two'),
      edit('a.txt', 'two', 'three'),
    );

    const { id } = await question(0);
    writeFileSync(join(project, 'a.txt'), 'one two\n');
    engine.approvals.answer(id, ALLOW);

    expect(await ended).toBe('ok error error');
    expect([text('a.txt'), text('b.txt')]).toEqual(['one two\n', 'B\n']);
  });

  test('keep their own reasons and real paths, and leave out what is denied or cannot work', async () => {
    const config = 'permissions: {deny: [Edit(*.lock)]}';
    const { outcomes, asked, root, project } = await answering([ALLOW], { files, config });
    symlinkSync('../elsewhere.txt', join(project, 'link'));
    const calls = [
      write('c.txt'),
      write('x.lock'),
      edit('a.txt', 'absent', 'x'),
      write('.env'),
      write('link'),
    ];

    expect(await outcomes(...calls)).toBe('ok denied error ok ok');
    expect(asked()).toMatchObject([{ rules: [], undo: undefined }]);
    expect(asked()[0].edits.map(({ card, reason }) => [card.subject, reason.key])).toEqual([
      ['c.txt', 'reason.write'],
      ['.env', 'reason.secret'],
      [join(root, 'elsewhere.txt'), 'reason.writeOutside'],
    ]);
  });

  test('are not asked about ahead of a command that comes between them', async () => {
    const { outcomes, asked } = await answering([ALLOW, ALLOW, ALLOW]);

    expect(await outcomes(write('a'), bash('touch b'), write('c'))).toBe('ok ok ok');
    expect(asked().map(({ card }) => card.subject)).toEqual(['a', 'touch b', 'c']);
  });
});

describe('letting Cairn work in a folder', () => {
  test("settles the question, and sets the mode of the folder's new sessions in the app until it is taken back", async () => {
    const { outcomes, asked, session, engine, project, root, server } = await answering([WORK]);
    const { send, view } = await openWindow(engine);
    const modeOf = async (command: string, args: object) => {
      server.play({ text: 'Hi.' });
      return (await engine.sessions.get(await send(command, { text: 'Hi', ...args }))).state.mode;
    };

    expect(await outcomes(write('a'), write('b'))).toBe('ok ok');
    expect(asked()).toMatchObject([{ folderMode: OFFERED }]);
    expect(session.state.mode).toBe(OFFERED);
    expect((await view('folder', project))()).toMatchObject({ mode: 'normal', startingMode: OFFERED });
    expect((await view('settings'))().folderModes).toEqual([{ folder: project, mode: OFFERED }]);

    expect(await modeOf('session.start', { workspace: project })).toBe(OFFERED);
    expect(await modeOf('session.start', { workspace: project, mode: 'plan' })).toBe('plan');
    expect(await modeOf('session.start', { workspace: root })).toBe('normal');
    expect(await modeOf('session.create', { workspace: project })).toBe('normal');

    await send('session.update', { id: session.id, workspace: root });
    expect(session.state.mode).toBe('normal');

    await send('folderMode.revoke', { folder: project });
    expect(await modeOf('session.start', { workspace: project })).toBe('normal');
  });

  test.skipIf(NO_SANDBOX)(
    'runs the waiting command in the sandbox, where its changes are recorded',
    async () => {
      const { outcomes, audited, events, root, project } = await answering([WORK], {
        files: { 'run.sh': 'touch made ../escaped\ntrue\n' },
      });

      expect(await outcomes(bash('sh run.sh'))).toBe('ok');
      expect(existsSync(join(root, 'escaped'))).toBe(false);
      expect(audited()).toMatchObject([{ mode: 'auto', by: 'policy', isSandboxed: true }]);
      expect(events('files.changed')).toMatchObject([{ changes: [{ path: join(project, 'made') }] }]);
    },
  );

  test('approves nothing that always asks', async () => {
    const { outcomes, asked, project } = await answering([WORK, DENY]);

    expect(await outcomes(write('.env'), write('a'))).toBe('denied ok');
    expect(asked()[1]).toMatchObject({ card: { subject: '.env' }, folderMode: undefined });
    expect(asked()[1].id).not.toBe(asked()[0].id);
    expect(readdirSync(project)).toEqual(['a']);
  });

  test('chooses edits where there is no sandbox, and is then not offered for a command', async ({ skip }) => {
    skip(process.platform !== 'linux');
    const { outcomes, asked, session } = await answering([DENY, WORK], {
      host: { env: { PATH: '/absent' } },
    });

    expect(await outcomes(bash('touch a'), write('b'))).toBe('denied ok');
    expect(asked().map(({ folderMode }) => folderMode)).toEqual([undefined, 'edits']);
    expect(session.state.mode).toBe('edits');
  });

  test('is not offered where it would not help, for the whole home, without a folder, or unattended', async () => {
    const { calls, asked, engine, session, server, userHome, project } = await answering(Array(5).fill(DENY));
    await calls(write('.env'));

    for (const workspace of [userHome, null]) {
      await session.record({ type: 'session.changed', workspace });
      await calls(write('a'));
    }
    await session.record({ type: 'session.changed', workspace: project });
    server.play({ calls: [write('a')] }, { text: 'Done.' });
    await (
      await engine.turns.start(session, 'Go', undefined, { isUnattended: true })
    ).ended;

    expect(asked().map(({ folderMode }) => folderMode)).toEqual([undefined, undefined, undefined, undefined]);
  });

  test('cannot be the answer to a request that does not offer it', async () => {
    const { outcomes, question, engine, session } = await answering([]);
    const ended = outcomes(write('.env'));
    const { id } = await question(0);

    expect(await refusalOf(engine.call('approval.answer', { id, answer: WORK }))).toMatchObject({
      key: 'error.notOffered',
    });
    engine.approvals.answer(id, DENY);
    expect(await ended).toBe('denied');
    expect(session.state.mode).toBe('normal');
  });
});

describe('a call that waits', () => {
  test.each([
    ['edits', 'ok ok'],
    ['plan', 'denied denied'],
  ])('is settled by a change to %s mode', async (mode, expected) => {
    const { outcomes, question, engine, session, asked, audited, events } = await answering([]);
    const ended = outcomes(write('a'), write('b'));

    await question(0);
    await engine.call('session.update', { id: session.id, mode } as any);
    expect(await ended).toBe(expected);
    expect(asked()).toHaveLength(1);
    expect(audited().map(({ by }) => by)).toEqual(['policy', 'policy']);
    // Neither reads as waiting while the first one runs.
    expect(events('call.answered').at(-1).seq).toBeLessThan(events('call.finished')[0].seq);
  });

  test.skipIf(NO_SANDBOX)(
    'that always asks is asked again in auto mode, and then runs in the sandbox',
    async () => {
      const config = 'permissions: {ask: [Bash(touch *)]}';
      const { outcomes, question, engine, session, audited } = await answering([], { config });
      const ended = outcomes(bash('touch a'));

      const first = await question(0);
      await engine.call('session.update', { id: session.id, mode: 'auto' });
      const second = await question(1);
      expect(engine.approvals.answer(first.id, ALLOW)).toBe(false);
      engine.approvals.answer(second.id, ALLOW);

      expect(await ended).toBe('ok');
      expect(audited()).toMatchObject([{ by: 'user', isSandboxed: true }]);
    },
  );

  test.each(['folder', 'session'])(
    "is settled by a %s's rule that is edited in the settings",
    async (scope) => {
      const { outcomes, question, engine, session, project } = await answering([]);
      await engine.projects.update(project, ({ grants }) => grants.push('Bash(make *)'));
      await session.record({ type: 'grants.set', grants: ['Bash(make *)'] });
      const ended = outcomes(bash('touch a'));

      await question(0);
      const owner = scope === 'folder' ? { folder: project } : { session: session.id };
      await engine.call('grant.edit', { grant: { ...owner, rule: 'Bash(make *)' }, rule: 'Bash(touch *)' });
      expect(await ended).toBe('ok');
    },
  );

  test('for a host is settled once the settings allow that host', async () => {
    const features = [{ tools: [testTool('visit', { effects: () => ({ host: 'a.example.test' }) })] }];
    const { outcomes, question, engine } = await answering([], { host: { features } });
    const ended = outcomes({ name: 'visit' });

    await question(0);
    await engine.call('network.allow', { host: '*.example.test' });
    expect(await ended).toBe('ok');
  });

  test('shows its target and its purpose, says when it expires, and then reads as timed out', async () => {
    const { calls, question, engine, session } = await answering([], {
      files: { 'a.txt': 'a' },
      host: { approvalTimeoutMs: 60_000 },
    });
    const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
    const rows = () => chat().items.filter(({ kind }) => kind === 'call');
    const ended = calls(bash('touch b', `Makes\n${'b'.repeat(500)}`), read('a.txt'));

    const request = await question(0);
    expect(request.expiresAt - Date.now()).toBeGreaterThan(30_000);
    expect(request).toMatchObject({ detail: 'touch b', card: { purpose: `Makes ${'b'.repeat(153)}…` } });
    await until(() => rows()[0]?.status === 'waiting');
    expect(rows()[1]).toMatchObject({ status: 'queued', card: { subject: 'a.txt' } });

    engine.approvals.expire(request);
    await ended;
    await until(() => rows()[0].status === 'timed-out');
  });
});
