import { Readable, Writable } from 'node:stream';
import { DEFAULT_MAX_MESSAGE_BYTES, MessageTooLargeError, ndJsonStream } from '@agentclientprotocol/sdk';
import type { Mode } from '../../../core/config/schema';
import { createEngine } from '../../../core/engine';
import { UserError } from '../../../core/errors/user-error';
import { MEGABYTE } from '../../../core/files/text-file';
import { interruptSignal } from '../interrupt';
import { proxiedFetch } from '../network';
import { language, say, tell } from '../terminal';
import { serveEditor } from './serve-editor';

export interface AcpOptions {
  mode?: Mode;
  model?: string;
  provider?: string;
  trust?: boolean;
}

/** `cairn acp`: serves the editor on stdin and stdout until it leaves. Words for a person go to stderr. */
export async function acp({ mode, model, provider, trust }: AcpOptions): Promise<void> {
  const { env, stdin, stdout } = process;
  if (stdin.isTTY) tell(say('acp.notForTerminal'), 'dim');

  const stream = ndJsonStream(Writable.toWeb(stdout), Readable.toWeb(stdin) as ReadableStream<Uint8Array>);
  const cause = await serveEditor(stream, {
    language,
    signal: interruptSignal(),
    openEngine: (asking) =>
      createEngine({
        ...asking,
        env,
        fetch: proxiedFetch(env),
        flags: { model, provider, permissions: { mode } },
        trust,
        waitsForNetwork: true,
        outlivesTurns: true,
      }),
  });

  if (cause instanceof MessageTooLargeError)
    throw new UserError('acp.tooLarge', { megabytes: DEFAULT_MAX_MESSAGE_BYTES / MEGABYTE });
}
