import { z } from 'zod';
import { hint } from '../../../resources/translations/hints';
import { phrase, type Detail } from '../../../resources/translations';
import { isLayer } from '../../config/config-file';
import { unhonouredKeys, type Unhonoured } from '../../config/unhonoured';
import { faultOf } from '../../errors/input-faults';

/** A timer cannot hold more than 24 days, and nobody waits for one. */
const MAX_SECONDS = 86_400;

const TRANSPORTS = ['stdio', 'http', 'sse', 'ws'] as const;
const SPELLINGS: Record<string, string | undefined> = { streamablehttp: 'http', websocket: 'ws' };

/** YAML reads `8080` and `true` as what they look like, and a program gets them as text. */
const text = z.union([z.string(), z.number(), z.boolean()], hint('text')).transform(String);
const texts = z.record(z.string(), text).default({});
const filled = z.string().trim().min(1);

/** Accepts `"30"` for 30. */
const number = z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.number());
const seconds = number.pipe(z.number().positive()).transform((value) => Math.min(value, MAX_SECONDS));

const transport = z
  .string()
  .transform((name) => name.toLowerCase().replace(/[-_\s]/g, ''))
  .transform((name) => SPELLINGS[name] ?? name)
  .pipe(z.enum(TRANSPORTS));

/** The fields of Claude Code and of Codex, which do not clash, so any file may use either. */
const entrySchema = z.object({
  type: z.preprocess((name) => (name === '' ? undefined : name), transport.optional()).optional(),
  description: z.string().optional(),
  enabled: z.boolean().default(true),
  disabled: z.boolean().default(false),

  command: filled.optional(),
  args: z.array(text).default([]),
  cwd: filled.optional(),
  env: texts,
  env_vars: z.array(z.union([filled, z.object({ name: filled }).transform(({ name }) => name)])).default([]),

  url: filled.optional(),
  headers: texts,
  http_headers: texts,
  env_http_headers: texts,
  bearer_token_env_var: filled.optional(),
  scopes: z.array(filled).default([]),
  oauth: z
    .object({
      clientId: text.optional(),
      client_id: text.optional(),
      clientSecret: text.optional(),
      clientMetadataUrl: filled.optional(),
      callbackPort: z.int().min(1).max(65_535).optional(),
    })
    .default({}),

  startup_timeout_sec: seconds.optional(),
  startup_timeout_ms: number
    .pipe(z.number().positive())
    .transform((ms) => Math.min(ms / 1000, MAX_SECONDS))
    .optional(),
  tool_timeout_sec: seconds.optional(),
  enabled_tools: z.array(z.string()).optional(),
  disabled_tools: z.array(z.string()).default([]),
  roots: z.boolean().default(true),
});

/** One server as a file has it, with its variables not yet filled in. */
export type Entry = z.infer<typeof entrySchema>;

/** `keys` lead from the entry to what is wrong in it. */
export interface Fault {
  keys: (string | number)[];
  detail: Detail;
}

export function parseEntry(written: unknown): Entry | Fault {
  // Programs write `"env": null`, and people leave `env:` empty.
  const given = isLayer(written)
    ? Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null))
    : written;
  const { data: entry, error } = entrySchema.safeParse(given);
  if (!entry) {
    const [issue] = error.issues;
    const keys = issue?.path.filter((key) => typeof key !== 'symbol') ?? [];
    return { keys, detail: faultOf(issue) };
  }

  const { type, command, url } = entry;
  if (!type && !command && !url) return { keys: [], detail: phrase('hint.commandOrUrl') };
  if (type === 'stdio' && !command) return { keys: [], detail: phrase('hint.command') };
  if (type && type !== 'stdio' && !url) return { keys: [], detail: phrase('hint.url') };
  return entry;
}

/** These only describe a server, or ask for what Cairn does anyway. */
const COSMETIC =
  'name title note icons required alwaysLoad supports_parallel_tool_calls oauth_resource $* _*';

export function unhonouredFields(written: unknown, path: string): Unhonoured[] | undefined {
  const known = `${Object.keys(entrySchema.shape).join(' ')} ${COSMETIC}`;
  const lost = unhonouredKeys(isLayer(written) ? Object.keys(written) : [], path, known, [
    ['tools default_tools_approval_mode', 'lost.toolApproval', 'guard'],
    ['autoApprove alwaysAllow', 'lost.toolApproval'],
    ['headersHelper timeout', 'lost.noSuchThing'],
  ]);
  return lost.length > 0 ? lost : undefined;
}

export function isProgram({ type, command }: Entry): boolean {
  return type ? type === 'stdio' : command !== undefined;
}
