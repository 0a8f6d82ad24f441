import { Jimp } from 'jimp';
import { jsonLines, setUpCli } from './cli';
import type { ModelServerOptions } from './model-server';

/** Waits that a test need not sit through. */
const QUICK_RETRIES = 'retry:\n  firstDelaySeconds: 0.001\n';

/** Each protocol's word for a reply that reached the output limit, and for one that was filtered. */
export const AT_LIMIT = {
  openai: 'length',
  'openai-responses': 'max_output_tokens',
  anthropic: 'max_tokens',
};
export const FILTERED = {
  openai: 'content_filter',
  'openai-responses': 'content_filter',
  anthropic: 'refusal',
};

const FILES = { 'a.txt': 'alpha\n', 'b.txt': 'beta\n' };
export const READ_A = { name: 'read_file', args: { file_path: 'a.txt' } };
export const DONE = { text: 'Done.' };

export function refuse(message: string, status = 400, more = {}) {
  return { status, body: { error: { message, ...more } } };
}

export function sse(...chunks: unknown[]) {
  return chunks.map((chunk) => `data: ${typeof chunk === 'string' ? chunk : JSON.stringify(chunk)}\n\n`);
}

/** One Chat Completions chunk. */
export function delta(body: object, finish: string | null = null) {
  return { choices: [{ index: 0, delta: body, finish_reason: finish }] };
}

interface Setup extends ModelServerOptions {
  protocol?: string;
  config?: string;
  files?: Record<string, string | Uint8Array>;
}

/** `cairn run --json` against a scripted provider. */
export async function setUpProvider({ protocol = 'openai', config = '', files, ...script }: Setup) {
  const cli = await setUpCli({
    ...script,
    files: { ...FILES, ...files },
    config: config.includes('retry:') ? config : QUICK_RETRIES + config,
  });

  // Node reads some variables, such as those for certificates, only when it starts, so with any but Cairn's own it is started.
  const run = async (args = ['Go'], variables?: object) => {
    const line = ['run', '--json', ...args];
    const env = { ...cli.server.env(protocol), ...variables };
    const areOwn = Object.keys(variables ?? {}).every((name) => name.startsWith('CAIRN_'));
    const { code, stdout, stderr } = await (areOwn ? cli.quickly : cli.cairn)(line, { env });
    const lines = jsonLines(stdout);
    const of = (type: string) => lines.filter((line) => line.type === type);

    return {
      code,
      stderr,
      of,
      result: lines.at(-1),
      outputs: of('call_result').map(({ output }) => output),
      warnings: of('warning').map((line) => line.code),
    };
  };
  return { ...cli, run, bodies: () => cli.server.requests.map(({ body }) => body) };
}

export function makePng(width: number, height: number, color = 0x3366ccff) {
  return new Jimp({ width, height, color }).getBuffer('image/png');
}
