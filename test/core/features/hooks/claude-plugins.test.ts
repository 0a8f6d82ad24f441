import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../../../support/engine';
import { amongFiles, CLAUDE } from '../../../support/among-files';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const PLUGIN = '../home/plugins/my loop';
const onStop = (hook: object) => ({ hooks: { Stop: [{ hooks: [hook] }] } });

/** Counts its rounds in a state file, until the last reply in the transcript says FINISHED. */
const STOP = `set -e
state=.claude/loop.local.md
transcript=$(sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/')
test -f $state || exit 0
if grep '"role":"assistant"' "$transcript" | tail -1 | grep -q '"text":"FINISHED"'; then cp $state rounds; rm $state; exit 0; fi
(cat $state; echo round) > $state.tmp; mv $state.tmp $state
echo '{"decision":"block","reason":"Once more"}'`;

async function withLoop(mode: 'normal' | 'auto' | 'bypass', start = '') {
  const context = await amongFiles(
    {
      [`${PLUGIN}/.claude-plugin/plugin.json`]: { name: 'loop' },
      [`${PLUGIN}/commands/go.md`]:
        '---\nallowed-tools: ["Bash(${CLAUDE_PLUGIN_ROOT}/start.sh:*)"]\n---\n```!\n"${CLAUDE_PLUGIN_ROOT}/start.sh" $ARGUMENTS\n```\nWork.',
      [`${PLUGIN}/start.sh`]: `#!/bin/sh\nmkdir -p .claude; echo "$1" > .claude/loop.local.md\n${start}`,
      [`${PLUGIN}/stop.sh`]: STOP,
      [`${PLUGIN}/hooks/hooks.json`]: onStop({ command: 'bash ${CLAUDE_PLUGIN_ROOT}/stop.sh' }),
      'a.txt': '',
      ...(start && { '.claude/settings.json': '{}' }),
    },
    { mode },
  );
  chmodSync(join(context.project, PLUGIN, 'start.sh'), 0o755);
  return context;
}

test.skipIf(missingPrograms('bwrap', 'socat')).for(['normal', 'auto'] as const)(
  "in %s mode, a plugin loops on Claude's transcript and its state file, and ends",
  async (mode) => {
    const { ask, server, project, has, questions } = await withLoop(mode);
    server.play({ text: 'One' }, { text: 'Two' }, { text: 'FINISHED' });

    expect(await ask('/go begun')).toEqual({ outcome: 'answered' });
    expect(readFileSync(join(project, 'rounds'), 'utf8')).toBe('begun\nround\nround\n');
    expect([has('.claude/loop.local.md'), questions()]).toEqual([false, []]);
  },
);

test('a loop in which the model keeps working is not cut off after eight rounds', async () => {
  const { ask, server, project } = await withLoop('bypass');
  const round = (index: number) => [
    { calls: [{ name: 'write_file', args: { file_path: `${index}.txt`, content: 'a' } }] },
    { text: `Round ${index}` },
  ];
  server.play(...Array.from({ length: 9 }, (_, index) => round(index)).flat(), { text: 'FINISHED' });

  await ask('/go begun');
  expect(readFileSync(join(project, 'rounds'), 'utf8').match(/round/g)).toHaveLength(9);
});

test.skipIf(missingPrograms('bwrap', 'socat'))('a state file opens nothing else in its folder', async () => {
  const others = 'echo x > .claude/settings.json; echo x > .claude/settings.local.json; mv .claude moved';
  const { ask, server, project, has } = await withLoop('auto', others);
  server.play({ text: 'FINISHED' });

  await ask('/go begun');
  expect(readFileSync(join(project, '.claude/settings.json'), 'utf8')).toBe('{}');
  expect(readdirSync(join(project, '.claude')).sort()).toEqual([
    'settings.json',
    expect.stringMatching(/^settings.local.json.set-aside/),
  ]);
  expect([has('rounds'), has('moved')]).toEqual([true, false]);
});

test('an asyncRewake hook holds no turn up, and wakes the model when it objects', async () => {
  const command = `grep -q '"stop_hook_active":true' && exit; until test -f go; do sleep 0.02; done; echo "A leak in a.ts" >&2; exit 2`;
  const { ask, server, project, events, lastSent } = await amongFiles(
    { [`${CLAUDE}/settings.json`]: onStop({ command, asyncRewake: true, rewakeMessage: 'Review:' }) },
    { settings: { memory: { extract: false, summaries: false } }, host: { outlivesTurns: true } },
  );

  server.play({ text: 'Done.' }, { text: 'Fixed.' });
  expect(await ask('Hello')).toEqual({ outcome: 'answered' });
  expect(events('turn.started')).toHaveLength(1);

  writeFiles(project, { go: '' });
  await until(() => events('turn.ended').length === 2);
  expect(events('context.nudge').map(({ text }) => text)).toEqual(['Review:\nA leak in a.ts']);
  expect(events('step.replied')).toHaveLength(2);
  expect(lastSent()).toContain('A leak in a.ts');
});

test('a hook that always objects wakes the model eight times, and no more', async () => {
  const { ask, server, events, engine, session } = await amongFiles(
    { [`${CLAUDE}/settings.json`]: onStop({ command: 'exit 2', asyncRewake: true }) },
    { settings: { memory: { extract: false, summaries: false } }, host: { outlivesTurns: true } },
  );
  server.play(...Array.from({ length: 9 }, (_, index) => ({ text: `Answer ${index}` })));

  await ask('Hello');
  const objections = () => events('turn.notice').filter(({ message }) => message.key === 'hook.woke');
  await until(() => objections().length === 9 && !engine.turns.isRunning(session.id));
  expect(events('step.replied')).toHaveLength(9);
});
