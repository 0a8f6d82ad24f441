import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../../scripts/commands.js';
import { freePort, jsonLines, setUpCli, startProcess, until } from '../../support/cli';
import { PROTOCOLS } from '../../support/model-server';
import { findProgram, missingPrograms } from '../../support/programs';
import { sized } from '../../support/fuzz';

const WRITE_MODEL = join(ROOT, 'test', 'support', 'scripted-gguf.mjs');

/** The model reads the README after a user's message, and says "All done." after a result. */
async function withLlamaServer(protocol: string, contextLength = 32_768) {
  const { cairn, root } = await setUpCli({
    isBare: true,
    files: { 'README.md': 'A cairn marks the way.\n' },
  });
  const [model, port] = [join(root, 'model.gguf'), await freePort()];
  execFileSync(process.execPath, [WRITE_MODEL, model, 'read_file', '{"file_path": "README.md"}']);

  const flags = `--host 127.0.0.1 --port ${port} -c ${contextLength} -np 1 -t 1 --jinja`.split(' ');
  const { seen } = startProcess(findProgram('llama-server'), ['-m', model, ...flags], {});
  await until(() => expect(seen.stderr).toContain('listening on'));
  await until(async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200));

  const env = { CAIRN_BASE_URL: `127.0.0.1:${port}`, CAIRN_PROTOCOL: protocol, CAIRN_MODEL: 'scripted' };
  return async (...args: string[]) => jsonLines((await cairn(['run', '--json', ...args], { env })).stdout);
}

describe.skipIf(missingPrograms('llama-server')).each(sized(['openai', 'anthropic'], PROTOCOLS))(
  'a real llama-server over %s',
  { timeout: 90_000 },
  (protocol) => {
    test('completes tool round trips, and has each request but the first in its cache', async () => {
      const run = await withLlamaServer(protocol);
      const first = await run('Read the README');

      expect(first.at(-1)).toMatchObject({
        outcome: 'answered',
        answer: 'All done.',
        steps: 2,
        exitCode: 0,
        cost: 0,
      });
      expect(first.find(({ type }) => type === 'call_result').output).toBe('1|A cairn marks the way.');

      const lines = [
        ...first,
        ...(await run('--continue', 'Again')),
        ...(await run('--continue', '--mode', 'plan', 'Once more')),
      ];
      const usages = lines.filter(({ type }) => type === 'reply').map(({ usage }) => usage);
      const shares = usages
        .slice(1)
        .map(({ cacheRead }, index) => cacheRead / (usages[index].input + usages[index].cacheRead));

      expect(shares).toHaveLength(5);
      expect(usages.filter((usage) => usage.isEstimate)).toEqual([]);
      expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.95);
    });

    test('has too small a window named, with the remedy, and not retried', async () => {
      const run = await withLlamaServer(protocol, 2048);
      const lines = await run('Read the README');

      expect(lines.at(-1)).toMatchObject({ exitCode: 1, error: { code: 'window.small' } });
      expect(lines.at(-1).error.message).toMatch(/only 2048 tokens.*-c 32768/);
      expect(lines.filter(({ type }) => type === 'step')).toHaveLength(1);
    });
  },
);
