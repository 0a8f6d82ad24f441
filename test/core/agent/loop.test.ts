import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';

test.each(['openai', 'anthropic'])('a turn reads, edits, runs and answers over %s', async (protocol) => {
  const { ask, server, project } = await startEngine({
    protocol,
    files: { 'a.txt': 'one\n' },
    host: { approve: async () => ({ decision: 'allow' }) },
    replies: [
      {
        text: 'Looking.',
        calls: [
          { name: 'read_file', args: { file_path: 'a.txt' } },
          { name: 'grep', args: { pattern: 'one' } },
        ],
      },
      { calls: [{ name: 'edit_file', args: { file_path: 'a.txt', old_string: 'one', new_string: 'two' } }] },
      { calls: [{ name: 'bash', args: { command: 'cat a.txt' } }] },
      { text: 'Done.' },
    ],
  });

  expect(await ask('Change it')).toEqual({ outcome: 'answered' });
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('two\n');
  expect(server.requests.at(-1).results).toEqual([
    '1|one',
    'a.txt:1:one',
    'Changed a.txt (+1 -1 lines).',
    'two',
  ]);
});
