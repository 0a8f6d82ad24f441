import { join } from 'node:path';
import { ROOT } from '../../scripts/commands.js';

const PROMPT = 'Read the files.';
const peer = (name: string) => join(process.env.CAIRN_PEERS, name);

export interface Agent {
  protocol: string;
  command: string[];
  /** Its own call for reading a file. */
  read(path: string): { name: string; args: object };
  /** The files in its home that point it at a server. */
  files(url: string, contextWindow: number): Record<string, string>;
  env: Record<string, string>;
}

/** Each runs headless, with its defaults. `CAIRN_BENCH_FLAGS` is a JSON list of flags for Node, such as `--cpu-prof`. */
export const AGENTS: Record<string, Agent> = {
  Cairn: {
    protocol: 'openai',
    command: [
      process.execPath,
      ...JSON.parse(process.env.CAIRN_BENCH_FLAGS ?? '[]'),
      join(ROOT, 'out/cli/cairn.js'),
      'run',
      '--max-steps',
      '5000',
      PROMPT,
    ],
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    files: (baseUrl, contextWindow) => ({
      '.cairn/config.yaml': JSON.stringify({
        providers: { mock: { baseUrl, apiKeyEnv: 'MOCK_KEY' } },
        model: 'm',
        contextWindow,
      }),
    }),
    env: { MOCK_KEY: 'dummy' },
  },

  pi: {
    protocol: 'openai',
    command: [peer('pi'), '--model', 'mock/m', '-p', PROMPT],
    read: (path) => ({ name: 'read', args: { path } }),
    files: (baseUrl, contextWindow) => ({
      '.pi/agent/models.json': JSON.stringify({
        providers: {
          mock: { baseUrl, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm', contextWindow }] },
        },
      }),
    }),
    env: { PI_OFFLINE: '1' },
  },

  Codex: {
    protocol: 'openai-responses',
    command: [peer('codex'), 'exec', '-s', 'workspace-write', PROMPT],
    read: (path) => ({ name: 'exec_command', args: { cmd: `cat ${path}` } }),
    files: (url, contextWindow) => ({
      '.codex/config.toml': [
        'model = "m"',
        'model_provider = "mock"',
        `model_context_window = ${contextWindow}`,
        'check_for_update_on_startup = false',
        'web_search = "disabled"',
        'analytics = { enabled = false }',
        `model_providers.mock = { name = "mock", base_url = "${url}", env_key = "MOCK_KEY", wire_api = "responses" }`,
      ].join('\n'),
    }),
    env: { MOCK_KEY: 'dummy' },
  },
};
