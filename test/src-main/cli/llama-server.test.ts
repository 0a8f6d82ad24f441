import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/commands.js';
import { freePort, jsonLines, setUpCli, startProcess, until } from '../../support/cli';
import { findProgram, missingPrograms } from '../../support/programs';

const WRITE_MODEL = join(ROOT, 'test', 'support', 'scripted-gguf.mjs');

test.skipIf(missingPrograms('llama-server')).each(['openai', 'anthropic'])(
  'a real llama-server completes a tool round trip over %s',
  { timeout: 90_000 },
  async (protocol) => {
    const { cairn, root } = await setUpCli({
      isBare: true,
      files: { 'README.md': 'A cairn marks the way.\n' },
    });
    const [model, port] = [join(root, 'model.gguf'), await freePort()];
    execFileSync(process.execPath, [WRITE_MODEL, model, 'read_file', '{"file_path": "README.md"}']);

    const flags = `--host 127.0.0.1 --port ${port} -c 32768 -np 1 -t 1 --jinja`.split(' ');
    const { seen } = startProcess(findProgram('llama-server'), ['-m', model, ...flags], {});
    await until(() => expect(seen.stderr).toContain('listening on'));
    await until(async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200));

    const env = {
      CAIRN_BASE_URL: `http://127.0.0.1:${port}/v1`,
      CAIRN_PROTOCOL: protocol,
      CAIRN_MODEL: 'scripted',
    };
    const lines = jsonLines((await cairn(['run', '--json', 'Read the README'], { env })).stdout);

    expect(lines.at(-1)).toMatchObject({ outcome: 'answered', answer: 'All done.', steps: 2, exitCode: 0 });
    expect(lines.find(({ type }) => type === 'call_result').output).toBe('1|A cairn marks the way.');

    // The second request extends the first, so the server reads most of it from its cache.
    expect(lines.at(-1).usage.cacheRead).toBeGreaterThan(1000);
  },
);
