import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/commands.js';
import { freePort, jsonLines, setUpCli, startProcess, until } from '../../support/cli';
import { runInProcess } from '../../support/cli-in-process';
import { findProgram, missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

const WRITE_MODEL = join(ROOT, 'test', 'support', 'scripted-gguf.mjs');

/** Ollama offers tools only to a model whose template has them. */
const MODELFILE = `FROM ./model.gguf
PARAMETER num_thread 1
TEMPLATE """{{ range .Tools }}{{ .Function.Name }}
{{ end }}{{ $last := "" }}{{ range .Messages }}{{ $last = .Role }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
{{ if eq $last "tool" }}\t{{ end }}"""
`;

test.skipIf(missingPrograms('ollama'))(
  'a real Ollama gets a usable window in a copy of the model, and is sent nothing that it would cut',
  { timeout: 90_000 },
  async () => {
    const cli = await setUpCli({ isBare: true, files: { 'README.md': 'A cairn marks the way.\n' } });
    const host = `127.0.0.1:${await freePort()}`;
    const own = {
      HOME: cli.userHome,
      OLLAMA_HOST: host,
      OLLAMA_NO_CLOUD: '1',
      OLLAMA_CONTEXT_LENGTH: '4096',
    };
    const options = { cwd: cli.root, env: { PATH: process.env.PATH, ...own } };
    const api = async (path: string, body?: object): Promise<any> =>
      (
        await fetch(`http://${host}/api/${path}`, body && { method: 'POST', body: JSON.stringify(body) })
      ).json();

    const ollama = startProcess(findProgram('ollama'), ['serve'], options);
    try {
      writeFiles(cli.root, { Modelfile: MODELFILE });
      execFileSync(
        process.execPath,
        [WRITE_MODEL, 'model.gguf', 'read_file', '{"file_path": "README.md"}'],
        options,
      );
      await until(() => api('version'));
      execFileSync(findProgram('ollama'), ['create', 'scripted'], { ...options, stdio: 'ignore' });
      const [original] = (await api('tags')).models;

      const env = { ...cli.env, LC_MESSAGES: '', CAIRN_BASE_URL: host, CAIRN_MODEL: 'scripted' };
      const run = async (prompt: string) =>
        jsonLines(
          (await runInProcess(['run', '--json', '--max-cost', '1', prompt], cli.project, env)).stdout,
        );

      expect((await run('Read the README')).at(-1)).toMatchObject({ answer: 'All done.', steps: 2, cost: 0 });
      expect((await api('ps')).models).toMatchObject([
        { name: 'cairn/scripted:latest-32k', context_length: 32_768 },
      ]);
      expect((await api('tags')).models).toContainEqual(original);

      // This model has a token for each byte, so Cairn's own estimate says that the message fits.
      const lines = await run('x'.repeat(33_000));
      expect(lines.at(-1)).toMatchObject({ exitCode: 1, error: { code: 'model.overflow' } });
      expect(lines.filter(({ type }) => type === 'reply')).toEqual([]);
    } finally {
      // Only so does it end the process that runs the model.
      ollama.child.kill('SIGTERM');
      await ollama.ended;
    }
  },
);
