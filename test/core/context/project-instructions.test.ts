import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine, type Options } from '../../support/engine';

async function promptWith(options: Options, prepare = (_project: string) => {}) {
  const { ask, server, project } = await startEngine({ ...options, replies: [{ text: 'Hi.' }] });
  prepare(project);

  expect(await ask('Hi')).toEqual({ outcome: 'answered' });
  return server.requests[0].body.messages[0].content;
}

test("the prompt has each AGENTS.md from the repository's root down to the folder", async () => {
  const files = {
    '../.git/HEAD': '',
    '../AGENTS.md': 'Root rules.',
    'agents.md': '\uFEFFOwn\r\nrules.',
    'sub/AGENTS.md': 'Deeper.',
  };
  const prompt = await promptWith({ files });

  expect(prompt).toMatch(/^You are Cairn[^]*Root rules\.[^]*Own\nrules\.[^]*Working folder/);
  expect(prompt).not.toContain('Deeper.');
});

test("CAIRN_SYSTEM_PROMPT replaces the role but not the project's instructions", async () => {
  const prompt = await promptWith({
    files: { 'AGENTS.md': 'Own rules.' },
    host: { env: { CAIRN_SYSTEM_PROMPT: 'Be a poet.' } },
  });
  expect(prompt).toMatch(/^Be a poet\.[^]*Own rules\./);
});

test.each(['../private.txt', '.env'])('an AGENTS.md that links to %s is left out', async (target) => {
  const prompt = await promptWith({ files: { [target]: 'PRIVATE' } }, (project) =>
    symlinkSync(target, join(project, 'AGENTS.md')),
  );
  expect(prompt).not.toContain('PRIVATE');
});

test('a huge AGENTS.md is cut', async () => {
  expect((await promptWith({ files: { 'AGENTS.md': 'x'.repeat(500_000) } })).length).toBeLessThan(40_000);
});

test('an AGENTS.md that cannot be read is mentioned, and does not stop the work', async () => {
  expect(await promptWith({ files: { 'AGENTS.md/inside': '' } })).toContain('is a folder');
});
