import { join } from 'node:path';
import { z } from 'zod';
import type { Phrase } from '../../../resources/translations';
import { LastFailures } from '../../agent/programs/last-failures';
import { jsonDigest } from '../../files/digest';
import { PRIVATE_FILE } from '../../files/private-modes';
import { replaceFile } from '../../files/replace-file';
import { readText } from '../../files/text-file';
import { parseJson } from '../../model/json';
import { clip } from '../../workspace/bounded-text';
import type { UsableServer } from './declared-servers';

const VERSION = 1;
const MAX_MEGABYTES = 8;
const MAX_DESCRIPTION = 4000;

const description = z
  .string()
  .transform((text) => clip(text, MAX_DESCRIPTION))
  .catch('');

/** These ask less than the protocol does, since a tool with a careless description still works. */
export const remoteToolSchema = z.object({
  name: z.string().min(1),
  description,
  inputSchema: z.record(z.string(), z.unknown()).catch({}),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
});
export type RemoteTool = z.infer<typeof remoteToolSchema>;

export const remotePromptSchema = z.object({
  name: z.string().min(1),
  description,
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().catch(false) })).catch([]),
});
export type RemotePrompt = z.infer<typeof remotePromptSchema>;

const outlineSchema = z.object({
  tools: z.array(remoteToolSchema.pick({ name: true, description: true })),
  prompts: z.array(remotePromptSchema),
  hasResources: z.boolean(),
  /** Set for a server that would push messages into a session, as a channel of Claude Code's does. */
  isChannel: z.literal(true).optional(),
});

/** Enough of a catalog to search it and to list its commands. */
export type Outline = z.infer<typeof outlineSchema>;

/** What a server offers. */
export interface Catalog extends Outline {
  tools: RemoteTool[];
  instructions: string | undefined;
}

const storedSchema = outlineSchema.extend({ version: z.literal(VERSION), source: z.string() });

/** A server's outline as it was last seen. It is a cache: whatever is wrong with the file, nothing is known. */
export class RememberedCatalog {
  private readonly path: string;
  private readonly source: string;
  private readonly failures: LastFailures;
  /** Set for a plugin's server. One that fails in one folder may work in another. */
  private readonly failureKey: string | undefined;

  constructor(home: string, { name, origin, runs, definition, revision }: UsableServer) {
    this.path = join(home, 'mcp', `${jsonDigest([origin.path, name]).slice(0, 32)}.json`);
    // The folder is no part of this, so that what was learned in one serves in the next.
    this.source = jsonDigest([
      runs,
      definition.enabledTools,
      definition.disabledTools,
      ...(revision ? [revision] : []),
    ]);
    this.failures = new LastFailures(join(home, 'mcp', 'failures.json'));
    const folder = definition.target.transport === 'stdio' ? definition.target.cwd : '';
    this.failureKey = origin.plugin && jsonDigest([origin.path, name, this.source, folder]);
  }

  async read(): Promise<Outline | undefined> {
    const text = await readText(this.path, MAX_MEGABYTES).catch(() => undefined);
    const stored = storedSchema.safeParse(parseJson(text ?? '')).data;
    return stored?.source === this.source ? stored : undefined;
  }

  async write(catalog: Catalog, hide: (text: string) => string): Promise<void> {
    const stored = { version: VERSION, source: this.source, ...outlineSchema.parse(catalog) };
    await replaceFile(this.path, hide(JSON.stringify(stored)), PRIVATE_FILE).catch(() => {});
    await this.setFailure(undefined);
  }

  /** Why its last start failed, in whichever process. */
  async failure(): Promise<Phrase | undefined> {
    return this.failureKey ? (await this.failures.all())[this.failureKey] : undefined;
  }

  async setFailure(failure: Phrase | undefined): Promise<void> {
    if (this.failureKey) await this.failures.record(this.failureKey, failure);
  }
}
