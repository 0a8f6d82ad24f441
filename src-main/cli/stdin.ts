import { MAX_MESSAGE_LENGTH } from '../../core/agent/turn-runner';
import { UserError } from '../../core/errors/user-error';
import { detectEncoding } from '../../core/files/encoding';
import { usageError } from './exit-code';
import { say, tell } from './terminal';

/** Many programs start their children with a pipe that they never write to or close. */
const SILENCE_MS = 3000;

/** No character takes more than four bytes, so input past this is too long whatever it holds. */
const MAX_BYTES = MAX_MESSAGE_LENGTH * 4;

interface StdinOptions {
  /** With `-`, even a terminal or a silent pipe is read to its end. */
  isAskedFor: boolean;
  /** Ends the wait, and gives nothing. */
  signal?: AbortSignal;
}

/** The text that was piped in, or none. */
export async function readStdin(options: StdinOptions): Promise<string> {
  if (process.stdin.isTTY && !options.isAskedFor) return '';

  const bytes = await readBytes(options).finally(() => process.stdin.destroy());
  const encoding = await detectEncoding(bytes);
  if (!encoding) throw usageError('cli.stdin.binary');
  return encoding.decode(bytes.subarray(encoding.bom.length)).trimEnd();
}

function readBytes({ isAskedFor, signal }: StdinOptions): Promise<Buffer> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let size = 0;
  let timer: NodeJS.Timeout | undefined;

  const reading = new Promise<Buffer>((resolve, reject) => {
    const giveUp = (): void => {
      tell(say('cli.stdin.silent', { seconds: SILENCE_MS / 1000 }), 'yellow');
      resolve(Buffer.alloc(0));
    };
    if (!isAskedFor) timer = setTimeout(giveUp, SILENCE_MS);
    signal?.addEventListener('abort', () => resolve(Buffer.alloc(0)));

    stdin.on('data', (chunk: Buffer) => {
      clearTimeout(timer);
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) reject(new UserError('error.messageTooLong', { limit: MAX_MESSAGE_LENGTH }));
    });
    stdin.on('end', () => resolve(Buffer.concat(chunks)));
    stdin.on('error', reject);
  });
  return reading.finally(() => clearTimeout(timer));
}
