import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyConversation, foldConversation } from '../../../../core/session/conversation';
import { forkSession } from '../../../../core/session/fork';
import { parsePromptFile } from '../../../../core/features/skills/prompt-file';
import { fillIn } from '../../../../core/features/skills/template';
import { eventually, openWindow, refusalOf, startEngine, until } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

async function start(options: Parameters<typeof startEngine>[0]) {
  const started = await startEngine(options);
  const messages = () => started.server.requests.at(-1).body.messages;
  const sent = async (text: string) => {
    started.server.play({ text: 'Done.' });
    expect(await started.ask(text)).toEqual({ outcome: 'answered' });
    return messages().findLast(({ content }) => !content.startsWith('<note>')).content;
  };
  return { ...started, sent, messages };
}

test('a Markdown command reaches the model filled in, by the rules of the agent that it was written for', async () => {
  const { sent, events } = await start({
    files: {
      '.claude/commands/fix.md':
        '\uFEFF---\r\ndescription: Fix: an issue\r\n---\r\nFix $0 for $1, at $5.50 or $9.',
      '.opencode/commands/open.md': 'First $1, then $2.',
      '.cairn/commands/git/Push Now.MD': 'Push $1.',
      '.cairn/commands/zero.md': '$0 and $ARGUMENTS[1]$ARGUMENTS[7].',
      '.cairn/commands/审查.md': '审查 $ARGUMENTS',
      '.cairn/commands/plain.md': 'No placeholder.',
      '../user-home/.codex/prompts/all.md': 'All of <$ARGUMENTS>',
      '../user-home/.claude/commands/fix.md': 'The loser.',
    },
  });

  expect(await sent('/FIX 12 "Ann Lee"')).toBe('Fix 12 for Ann Lee, at $5.50 or $9.');
  expect(await sent("/open it's fine")).toBe("First it's, then fine.");
  expect(await sent('/git:push-now main')).toBe('Push main.');
  expect(await sent('/push-now next')).toBe('Push next.');
  expect(await sent('/zero a b')).toBe('a and b.');
  expect(await sent('/审查 登录')).toBe('审查 登录');
  expect(await sent('/plain more\nlines')).toBe('No placeholder.\n\nArguments: more\nlines');
  expect(await sent('/all $& $$ $1 !`touch made`')).toBe('All of <$& $$ $1 !`touch made`>');

  expect(events('turn.started')[0].text).toBe('/FIX 12 "Ann Lee"');
  expect(events('call.opened')).toEqual([]);
});

test("a skill beats a command of its name, both beat a built-in prompt, and neither takes Cairn's own", async () => {
  const { sent, ask } = await start({
    files: {
      '.claude/commands/ship.md': 'The loser.',
      '.claude/skills/ship/SKILL.md':
        '---\ndisable-model-invocation: true\n---\nShip $ARGUMENTS with ${CLAUDE_SKILL_DIR}/go.sh',
      '.claude/skills/quiet/SKILL.md': '---\nuser-invocable: false\n---\nBackground.',
      '.claude/commands/review.md': 'My review.',
      '.claude/commands/status.md': 'Not this.',
    },
  });

  expect(await sent('/ship v2')).toMatch(/^Skill ship\..*\n\nShip v2 with .*skills.ship\/go\.sh$/);
  expect(await sent('/review')).toBe('My review.');
  expect(await refusalOf(ask('/quiet'))).toMatchObject({ key: 'slash.unknown' });
  expect(await refusalOf(ask('/status'))).toMatchObject({ key: 'slash.notMessage' });
  for (const text of ['/tmp is full', '/etc/hosts', '/usr', '/status of the build?'])
    expect(await sent(text)).toBe(text);
});

test('each built-in prompt and skill is sent from its file', async () => {
  const { sent, call } = await start({});
  const resource = (path: string) =>
    readFileSync(join(import.meta.dirname, '../../../../resources', path), 'utf8');

  for (const name of [
    'init',
    'commit',
    'pr',
    'review',
    'security-review',
    'test',
    'lint',
    'debug',
    'simplify',
  ])
    expect(await sent(`/${name}`)).toBe(resource(`commands/${name}.md`).split('---\n\n')[1].trim());
  for (const name of [
    'extend-cairn',
    'research',
    'resolve-conflicts',
    'tidy-folder',
    'write-report',
    'make-workbook',
    'make-deck',
  ])
    expect((await call('use_skill', { name })).output).toContain(
      resource(`skills/${name}/SKILL.md`).split('---\n\n')[1].trim(),
    );
});

test("inline commands pass the gate, only the user's own files can allow them, and the model sees one message", async () => {
  const file = (name: string) =>
    `---\nallowed-tools: Bash(touch:*), Read\n---\nIt says !\`cat note.txt\`. Made: !\`touch ${name}\` Wow!\`x\``;
  const { sent, messages, events, project, session, call } = await start({
    files: {
      'note.txt': 'hello',
      '.claude/commands/theirs.md': file('theirs'),
      '../home/commands/mine.md': file('mine'),
    },
  });

  expect(await sent('/theirs')).toMatch(/^It says hello\. Made: Denied\..* Wow!`x`$/);
  expect(messages().map(({ role }) => role)).toEqual(['system', 'user']);
  expect(session.state.spend.requests).toBe(1);

  await sent('/mine');
  expect(['theirs', 'mine'].map((name) => existsSync(join(project, name)))).toEqual([false, true]);
  expect(events('files.changed').at(-1).changes).toMatchObject([{ path: join(project, 'mine') }]);
  expect(messages().map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  expect((await call('bash', { command: 'touch later' })).outcome).toBe('denied');
});

test('an argument stays text in an inline command, inside any kind of quotes', async () => {
  const body = ['$1', '"a $1"', "'a $1'", `"it's" $1`]
    .map((words) => `!\`printf '%s\\0' ${words}\``)
    .join(' ');
  const file = await parsePromptFile(body, {
    kind: 'command',
    name: 'x',
    origin: { owner: 'user', path: '' },
  });
  const word = fc
    .string({ unit: fc.constantFrom(...'a$`\'"\\;&|(){}*~#!<>'.split('')), minLength: 1 })
    .map((text) => `w${text}`);

  for (const text of fc.sample(word, { seed: 7, numRuns: 60 })) {
    const script = fillIn(file, text)
      .parts.flatMap((part) => ('command' in part ? part.command : []))
      .join('\n');
    const printed = execFileSync('bash', ['-c', script], { encoding: 'utf8' }).split('\0');
    expect(printed).toEqual([text, `a ${text}`, `a ${text}`, "it's", text, '']);
  }
});

test('the menu and the settings follow the files, name what is broken, and turn one off', async () => {
  const { engine, project, root, ask, sent } = await start({ files: { '../secret.md': 'Secret.' } });
  const { view, send } = await openWindow(engine);
  const [menu, page] = [await view('slash', project), await view('extensions', project)];
  const stateOf = (name: string) => page().states.find((state) => state.name === name);

  writeFiles(project, {
    '.claude/skills/pdf/SKILL.md': 'Forms.',
    '.claude/commands/go.md': '---\nargument-hint: [a] [b]\n---\nGo.',
  });
  symlinkSync(join(root, 'secret.md'), join(project, '.claude/commands/leak.md'));
  await eventually(() => {
    expect(menu().commands.find(({ name }) => name === 'go').argument.values.text).toBe('[a] [b]');
    expect(stateOf('leak')).toMatchObject({ status: 'failed', detail: { key: 'instructions.withheld' } });
  });

  writeFiles(project, {
    '.claude/skills/pdf/SKILL.md': 'Tables.',
    '.mcp.json': '{\n"mcpServers": {\n"a" 1 }}',
  });
  await eventually(() => {
    expect(stateOf('pdf').detail.values.text).toBe('Tables.');
    expect(page().problems).toMatchObject([{ values: { path: join(project, '.mcp.json'), line: 3 } }]);
  });

  await send('extension.act', { folder: project, kind: 'skill', name: 'pdf', action: 'disable' });
  await eventually(() => expect(stateOf('pdf').status).toBe('off'));
  expect(await refusalOf(ask('/pdf'))).toMatchObject({ key: 'slash.unknown' });

  await send('extension.act', { folder: project, kind: 'skill', name: 'pdf', action: 'enable' });
  expect(await sent('/pdf')).toContain('Tables.');
});

test('a command that was stopped before it was filled in starts over on Continue, and only then', async () => {
  const { engine, session, project, ask, sent, messages, events } = await start({
    mode: 'bypass',
    files: {
      '.claude/commands/slow.md': '!`test -e began || { touch began; sleep 60; }; echo Fresh` $ARGUMENTS',
    },
  });

  const turn = ask('/slow news');
  await until(() => existsSync(join(project, 'began')));
  await engine.turns.stop(session);
  expect(await turn).toMatchObject({ outcome: 'stopped' });

  expect(await sent(undefined)).toBe('Fresh news');
  expect(messages().map(({ role }) => role)).toEqual(['system', 'user']);
  await sent(undefined);
  expect(events('turn.expanded')).toHaveLength(1);
});

test('a description is kept whole where YAML would misread it, and an unclosed head names its file', async () => {
  const parse = (text: string) =>
    parsePromptFile(text, { kind: 'skill', name: 'x', origin: { owner: 'user', path: 'SKILL.md' } });

  for (const written of ['\n  Triggers: deploy, ship', ' Fix issue #12 in C#', ' [WIP]'])
    expect((await parse(`---\ndescription:${written}\n---\nBody`)).description).toBe(written.trim());
  expect((await parse('---\ndescription: Ship # a comment\n---\nBody')).description).toBe('Ship');
  expect(await refusalOf(parse('---\ndisable-model-invocation: true\n\nBody'))).toMatchObject({
    values: { path: 'SKILL.md', line: 1 },
  });
});

test('routing, compaction and a fork go by the text that a command stands for', async () => {
  let routed: string;
  const { engine, session, sent } = await start({
    files: { '.claude/commands/see.md': 'Look hard at $ARGUMENTS' },
    host: { features: [{ beforeStep: ({ text }) => void (routed = text) }] },
  });
  const pathIn = ({ folder }) => join(folder, 'attachments', 'a.txt');

  await sent(`/see ${pathIn(session)}`);
  expect(routed).toBe(`Look hard at ${pathIn(session)}`);

  const fork = await forkSession(engine.sessions, session, session.log.progress.seq + 1, 'Fork');
  const conversation = emptyConversation();
  (await fork.log.follow((event) => foldConversation(conversation, event)))();
  expect(conversation.firstRequest).toBe(`Look hard at ${pathIn(fork)}`);
});

test("a view goes on following a folder's files when another view of it has closed", async () => {
  const { engine, project } = await start({});
  const { view, client } = await openWindow(engine);
  const other = client.subscribe('extensions', project);
  const menu = await view('slash', project);

  for (const name of ['before', 'after']) {
    writeFiles(project, { [`.cairn/commands/${name}.md`]: 'Go.' });
    await eventually(() => expect(menu().commands.map((command) => command.name)).toContain(name));
    if (name === 'before') other.close();
  }
});
