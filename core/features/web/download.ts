import { z } from 'zod';
import { errorText } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { ToolError, type ToolContext } from '../../tools/tool';
import { withinTime } from './time-limit';

/** Counted after unpacking, so a small compressed body cannot pass it. */
export const MAX_MEGABYTES = 10;

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_TIMEOUT_MS = 300_000;

/** Many sites turn away a client that gives no name, or a library's. */
const USER_AGENT = 'Mozilla/5.0 (compatible; Cairn)';

export const timeoutSchema = z
  .int()
  .min(1)
  .max(MAX_TIMEOUT_MS)
  .optional()
  .describe(`In ms (default ${DEFAULT_TIMEOUT_MS})`);

export interface Download {
  /** Where the redirects ended. */
  url: string;
  status: number;
  headers: Headers;
  bytes: Buffer;
  /** Set when there was more than the limit. */
  isCut: boolean;
}

/** One request through the gate, bounded in size and time. */
export function download(
  url: URL,
  { timeout = DEFAULT_TIMEOUT_MS, ...init }: RequestInit & { timeout?: number },
  context: ToolContext,
): Promise<Download> {
  const headers = new Headers(init.headers);
  if (!headers.has('user-agent')) headers.set('user-agent', USER_AGENT);
  const complaint = `${url.host} did not finish answering within ${timeout / 1000} s.`;

  return withinTime(timeout, complaint, context, async (signal) => {
    try {
      const response = await context.fetch(url, { ...init, headers, signal });
      return {
        url: response.url,
        status: response.status,
        headers: response.headers,
        ...(await read(response)),
      };
    } catch (error) {
      throw explained(error, url);
    }
  });
}

async function read({ body }: Response): Promise<Pick<Download, 'bytes' | 'isCut'>> {
  const limit = MAX_MEGABYTES * MEGABYTE;
  const chunks: Uint8Array[] = [];
  let size = 0;

  // Leaving the loop closes the connection.
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, limit)), isCut: size > limit };
}

/** Node says only "fetch failed" and keeps the reason in the cause. Chromium gives a code. Others are our own. */
function explained(error: unknown, url: URL): unknown {
  if (!(error instanceof TypeError) && !errorText(error).startsWith('net::')) return error;

  const cause = (error instanceof Error && error.cause) || error;
  const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause;
  return new ToolError(`The request to ${url.host} failed (${errorText(first)}). Check the address.`);
}
