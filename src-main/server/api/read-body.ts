import type { IncomingMessage } from 'node:http';
import { errorText, UserError } from '../../../core/errors/user-error';
import { MEGABYTE } from '../../../core/files/text-file';

/** `large` has room for the longest message that the engine takes, with its images, however it is escaped. */
export const MAX_MEGABYTES = { usual: 1, large: 64 };

/** Reads JSON, whatever the request calls it: `curl -d` says that it is a form. No body is an empty object. */
export async function readBody(request: IncomingMessage, megabytes: number): Promise<unknown> {
  const check = (size: number): void => {
    if (size > megabytes * MEGABYTE) throw new UserError('api.tooLarge', { megabytes });
  };
  check(Number(request.headers['content-length'] ?? 0));

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    check((size += chunk.length));
    chunks.push(chunk);
  }

  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)).trim() || '{}');
  } catch (error) {
    throw new UserError('api.notJson', { detail: errorText(error) });
  }
}
