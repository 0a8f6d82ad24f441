import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../../support/engine';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const skill = (name: string, description: string, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nSteps for ${description}.`;

const WITHOUT_BUILT_IN =
  'disabled: [skill:extend-cairn, skill:research, skill:resolve-conflicts, skill:tidy-folder, skill:write-report, skill:make-workbook, skill:make-deck]';

const promptOf = (server) => server.requests.at(-1).body.messages[0].content;

test('skills of every source are indexed, and one is loaded when it is asked for', async () => {
  const { call, server } = await startEngine({
    config: WITHOUT_BUILT_IN,
    files: {
      '../user-home/.agents/skills/pdf/SKILL.md': skill('pdf', 'the loser'),
      '../user-home/.claude/skills/mail/skill.md': '# Mail\n\nSends mail.',
      '../home/skills/tidy/SKILL.md': `\uFEFF${skill('tidy', 'Use when: untidy')}`.replaceAll('\n', '\r\n'),
      '.claude/skills/pdf/SKILL.md': skill('pdf', 'another loser'),
      '.cairn/skills/pdf/SKILL.md': skill('pdf', 'forms'),
      '.agents/skills/ship/SKILL.md': skill('ship', 'shipping', 'disable-model-invocation: true\n'),
      '.agents/skills/README.md': 'Not a skill.',
    },
  });

  expect(await call('use_skill', { name: 'PDF' })).toMatchObject({
    outcome: 'ok',
    isKept: true,
    output: expect.stringMatching(/\.cairn.skills.pdf\.\n\nSteps for forms\.$/),
  });
  expect(promptOf(server)).toMatch(
    /with use_skill\.\n- mail: Sends mail\.\n- pdf: forms\n- tidy: Use when: untidy$/m,
  );
  expect(promptOf(server)).not.toContain('Steps for');
  expect((await call('use_skill', { name: 'ship' })).output).toContain('The skills are: mail, pdf, tidy.');
});

test("a skill's files are read without asking, but not its secrets or its neighbours, and none is written", async () => {
  const { calls, home, userHome } = await startEngine({
    mode: 'edits',
    files: {
      '../home/skills/a/SKILL.md': skill('a', 'a'),
      '../home/skills/a/references/more.md': 'More.',
      '../home/skills/a/.env': 'TOKEN=1',
      '../user-home/.claude/skills/b/SKILL.md': skill('b', 'b'),
      '../user-home/.claude/settings.json': '{}',
    },
  });
  const paths = [
    join(home, 'skills/a/references/more.md'),
    join(userHome, '.claude/skills/b/SKILL.md'),
    join(home, 'skills/a/.env'),
    join(userHome, '.claude/settings.json'),
  ];
  const results = await calls(...paths.map((file_path) => ({ name: 'read_file', args: { file_path } })), {
    name: 'write_file',
    args: { file_path: paths[0], content: '' },
  });
  expect(results.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'denied', 'denied', 'denied']);
});

test("a project's skill that links out of the project is left out, and opens no folder", async () => {
  const { call, project, root, server, events } = await startEngine({
    files: { '../elsewhere/SKILL.md': skill('far', 'PRIVATE') },
  });
  mkdirSync(join(project, '.claude/skills'), { recursive: true });
  symlinkSync(join(root, 'elsewhere'), join(project, '.claude/skills/far'));

  expect((await call('read_file', { file_path: join(root, 'elsewhere/SKILL.md') })).outcome).toBe('denied');
  expect(promptOf(server)).not.toContain('PRIVATE');
  expect(events('turn.notice')).toMatchObject([
    { level: 'warning', message: { key: 'instructions.withheld' } },
  ]);
});

test('a skill that is added later comes as a note, and a broken one spoils no other', async () => {
  const { call, project, server, events } = await startEngine({ config: WITHOUT_BUILT_IN });
  expect((await call('use_skill', { name: 'late' })).outcome).toBe('error');

  writeFiles(project, {
    '.cairn/skills/late/SKILL.md': skill('late', 'latecomers'),
    '.cairn/skills/bad/SKILL.md/x': '',
  });
  expect((await call('use_skill', { name: 'late' })).outcome).toBe('ok');
  expect(promptOf(server)).not.toContain('Skills.');
  expect(events('context.note')).toMatchObject([{ text: expect.stringContaining('- late: latecomers') }]);
  expect(events('turn.notice')).toMatchObject([{ message: { key: 'error.isFolder' } }]);
});

test('with a small window the index is shorter, and still names every skill', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `skill-${index}`);
  const { call, server } = await startEngine({
    config: 'contextWindow: 8000',
    files: Object.fromEntries(
      names.map((name) => [`.cairn/skills/${name}/SKILL.md`, skill(name, 'long '.repeat(99))]),
    ),
  });
  await call('use_skill', { name: 'skill-39' });

  const index = promptOf(server).split('Skills.')[1];
  expect(index.match(/skill-\d+/g)).toHaveLength(40);
  expect(index.length).toBeLessThan(1100);
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  "a script of a skill in Cairn's home runs in the sandbox, which still hides secrets and the rest of the home",
  async () => {
    const { call, home } = await startEngine({
      mode: 'auto',
      files: {
        '../home/skills/tidy/SKILL.md': skill('tidy', 'tidying'),
        '../home/skills/tidy/.env': 'LEAKED',
        '../home/notes.txt': 'LEAKED',
        '../home/skills/tidy/scripts/run.sh':
          '#!/bin/sh\ncd "$(dirname "$0")/.."\ncat .env ../../notes.txt\ntouch made || echo tidied',
      },
    });
    const script = join(home, 'skills/tidy/scripts/run.sh');
    chmodSync(script, 0o755);

    const { output } = await call('bash', { command: script });
    expect(output).toContain('tidied');
    expect(output).not.toContain('LEAKED');
  },
);
