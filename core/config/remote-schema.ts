import { z } from 'zod';
import { hint } from '../../resources/translations/hints';
import { choice, folderSchema, modeSchema, name, seconds } from './value-schemas';

/** A key in an address would be shown and logged wherever the address is. */
const serverUrl = z
  .string()
  .trim()
  .refine((url) => /^https?:\/\/[^\s@?#]+$/i.test(url) && z.url().safeParse(url).success, hint('remoteUrl'))
  .transform((url) => url.replace(/\/+$/, '').replace(/(?<!\/)\/api(\/v1)?$/, ''));

const remoteSchema = z.strictObject({
  kind: choice(['shannon', 'cairn']),
  url: serverUrl,
  /** The environment variable that holds its key or token. */
  apiKeyEnv: z
    .string()
    .trim()
    .regex(/^[a-z_]\w*$/i, hint('variable'))
    .optional(),
  /** Tells the model what it is good for. */
  description: name.optional(),
  timeoutSeconds: seconds.default(3600),
  /** Both kinds send a ping every 10 s, so a stream that is silent for this long is dead. */
  silenceSeconds: seconds.default(45),
  /** For Cairn: where the task runs on that machine, and in which mode. */
  folder: folderSchema.optional(),
  mode: modeSchema.optional(),
  /** For Shannon: the gateway tools that are offered, and whether research waits for its plan to be approved. */
  tools: z.array(name).default([]),
  review: z.boolean().default(false),
});
export type RemoteConfig = z.infer<typeof remoteSchema>;

/** A remote's name is part of rules and of its tools' names. */
export const remotesSchema = z.record(z.string().regex(/^[a-z\d][a-z\d-]{0,31}$/i), remoteSchema, {
  error: ({ code }) => (code === 'invalid_key' ? hint('remoteName') : undefined),
});
