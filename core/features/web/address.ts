import { z } from 'zod';
import { isLoopback } from '../../model/base-url';
import { clip } from '../../workspace/bounded-text';
import { parseUrl } from '../../sandbox/destination';
import { ToolError } from '../../tools/tool';

/** Servers refuse far shorter ones. */
const MAX_LENGTH = 16_384;

export const urlSchema = z.string().trim().min(1).max(MAX_LENGTH);

/** A bare `example.com/docs` is taken as a browser takes it. Throws unless it is an http or https address. */
export function webAddress(given: string): URL {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(given);
  const url = /^[/\\.~]/.test(given) ? undefined : parseUrl(hasScheme ? given : `http://${given}`);

  if (!url || !/^https?:$/.test(url.protocol))
    throw new ToolError(`${clip(given, 200)} is not an http or https address.`);
  if (url.username || url.password)
    throw new ToolError(
      'An address may hold no user name or password. Send an Authorization header with http.',
    );

  if (!hasScheme && !isLoopback(url.hostname)) url.protocol = 'https:';
  return url;
}
