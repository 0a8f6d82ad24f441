import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { phrase, plain } from '../../../resources/translations';
import { parseJson } from '../../model/json';
import { defineTool, ToolError } from '../../tools/tool';
import { urlSchema, webAddress } from './address';
import { decodeBody, encodingSchema } from './charset';
import { download, MAX_MEGABYTES, timeoutSchema } from './download';

const READING = ['GET', 'HEAD', 'OPTIONS'] as const;
const CHANGING = ['POST', 'PUT', 'PATCH', 'DELETE'] as const;

/** Frameworks take the method from these, which would make a GET delete. */
const OVERRIDES_METHOD = /^x-(http-)?method(-override)?$/i;

/** The connection's own business. */
const RESERVED =
  /^(host|content-length|connection|keep-alive|transfer-encoding|upgrade|te|trailer|expect|proxy-.*)$/i;

/** Cookies are credentials, and stay out of the log unless they are asked for. */
const SHOWN =
  /^(content-(type|length|range|disposition)|location|link|allow|etag|last-modified|cache-control|retry-after|www-authenticate|(x-)?ratelimit.*)$/;

const schema = z.object({
  url: urlSchema,
  method: z
    .preprocess(
      (value) => (typeof value === 'string' ? value.toUpperCase() : value),
      z.enum([...READING, ...CHANGING]),
    )
    .default('GET'),
  headers: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
  body: z
    .union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
    .optional()
    .describe('Text as it is, or an object to send as JSON'),
  show_headers: z.array(z.string()).optional().describe('More response headers to show, or ["*"]'),
  timeout: timeoutSchema,
  encoding: encodingSchema.describe('Of the response, in place of the declared or guessed one'),
});
type Args = z.infer<typeof schema>;

export const http = defineTool({
  name: 'http',
  description:
    'Send an HTTP request to an API, and get its status, headers and raw body. To read a web page, use web_fetch.',
  schema,
  label: phrase('tool.http'),
  deed: 'fetch',
  subject: ({ method, url }) => `${method} ${url}`,

  effects(args) {
    const { hostname: host } = webAddress(args.url);
    if (!changes(args)) return { host };
    return {
      host,
      action: { target: `${args.method} ${host}`, reason: phrase('reason.httpChange', { host }) },
    };
  },

  async preview(args) {
    const { headers, body } = requestOf(args);
    const lines = [
      `${args.method} ${webAddress(args.url).href}`,
      ...[...headers].map((pair) => pair.join(': ')),
    ];
    return { basis: '', summary: [...lines, ...(body ? [body] : [])].map(plain) };
  },

  async run(args, context) {
    // An unknown encoding is refused before the request can change anything.
    if (args.encoding) await decodeBody(Buffer.alloc(0), '', args.encoding);

    // The user has agreed to a change at one address, and not at whichever that one names.
    const redirect = changes(args) ? 'manual' : 'follow';
    const url = webAddress(args.url);
    const answer = await download(url, { ...requestOf(args), redirect, timeout: args.timeout }, context);

    const wanted = args.show_headers?.map((name) => name.toLowerCase()) ?? [];
    const isShown = ([name]: [string, string]): boolean =>
      SHOWN.test(name) || wanted.includes(name) || wanted.includes('*');
    const type = answer.headers.get('content-type') ?? '';
    const { text, note } = (await decodeBody(answer.bytes, type, args.encoding)) ?? {};

    const lines = [
      `${answer.status} ${STATUS_CODES[answer.status] ?? ''}`.trim(),
      ...(answer.url === url.href ? [] : [`Redirected to ${answer.url}`]),
      ...[...answer.headers].filter(isShown).map((pair) => pair.join(': ')),
      ...(note ? [note] : []),
      ...(answer.isCut ? [`[Only the first ${MAX_MEGABYTES} MB were read.]`] : []),
      '',
      text ?? `[${answer.bytes.length} bytes that are not text.]`,
    ];
    const data = context.wantsWhole ? parseJson(text ?? '') : undefined;
    return { output: lines.join('\n').trimEnd(), isError: answer.status >= 400, data, isCut: answer.isCut };
  },
});

function changes({ method, headers }: Args): boolean {
  return (
    CHANGING.some((each) => each === method) ||
    Object.keys(headers).some((name) => OVERRIDES_METHOD.test(name))
  );
}

function requestOf(args: Args): { method: string; headers: Headers; body?: string } {
  const { method } = args;
  const headers = new Headers();

  for (const [name, value] of Object.entries(args.headers)) {
    if (RESERVED.test(name))
      throw new ToolError(`The ${name} header is set by the connection. Leave it out.`);
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || !/^[\t -~]*$/.test(String(value)))
      throw new ToolError(`The header ${JSON.stringify(name)} needs a plain name and one line of ASCII.`);
    headers.append(name, String(value));
  }

  const body = typeof args.body === 'object' ? JSON.stringify(args.body) : args.body;
  if (!body) return { method, headers };
  if (READING.some((each) => each === method))
    throw new ToolError(`A ${method} request has no body. Use POST or PUT.`);

  if (!headers.has('content-type') && typeof parseJson(body) === 'object')
    headers.set('content-type', 'application/json');
  return { method, headers, body };
}
