import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { remotePromptSchema, remoteToolSchema, type Catalog, type RemoteTool } from './catalog';
import type { Definition } from './definition';

const MAX_PAGES = 200;
const MAX_ITEMS = 5000;

const METHOD_NOT_FOUND = -32601;

const METHODS = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
};

export interface Listing<Item> {
  items: Item[];
  /** Set where the server has more than we take. */
  isCut: boolean;
}

export async function readCatalog(
  client: Client,
  options: RequestOptions,
  definition: Definition,
): Promise<Catalog> {
  const { enabledTools, disabledTools } = definition;
  const offers = client.getServerCapabilities() ?? {};
  const [tools, prompts] = await Promise.all([
    offers.tools && readList(client, options, 'tools', remoteToolSchema),
    offers.prompts && readList(client, options, 'prompts', remotePromptSchema),
  ]);

  // A tool that runs only as a task cannot be called in the ordinary way.
  const isOffered = ({ name, execution }: RemoteTool): boolean =>
    (enabledTools?.includes(name) ?? true) &&
    !disabledTools.includes(name) &&
    execution?.taskSupport !== 'required';

  return {
    tools: tools?.items.filter(isOffered) ?? [],
    prompts: prompts?.items ?? [],
    hasResources: offers.resources !== undefined,
    isChannel: offers.experimental?.['claude/channel'] ? true : undefined,
    instructions: client.getInstructions(),
  };
}

/**
 * Reads a list page by page. Unlike in the SDK's own walk, a malformed item costs only itself, and a list that
 * never ends gives what has come. A cursor that comes again ends it, and an item that comes again counts once.
 */
export async function readList<Item extends { name: string; uri?: string }>(
  client: Client,
  options: RequestOptions,
  kind: keyof typeof METHODS,
  schema: z.ZodType<Item>,
): Promise<Listing<Item>> {
  const items = new Map<string, Item>();
  const cursors = new Set<string>();
  let params: { cursor?: string } = {};

  while (cursors.size < MAX_PAGES && items.size < MAX_ITEMS) {
    const { [kind]: list, nextCursor: cursor } = await client
      .request({ method: METHODS[kind], params }, z.looseObject({}), options)
      .catch(emptyIfUnknown);
    const page: unknown[] = Array.isArray(list) ? list : [];
    const room = MAX_ITEMS - items.size;

    for (const given of page.slice(0, room)) {
      const { data: item } = schema.safeParse(given);
      if (item) items.set(item.uri ?? item.name, item);
    }

    if (typeof cursor !== 'string' || cursor === '' || cursors.has(cursor))
      return { items: [...items.values()], isCut: page.length > room };
    cursors.add(cursor);
    params = { cursor };
  }
  return { items: [...items.values()], isCut: true };
}

/** Servers claim capabilities that they do not have. */
function emptyIfUnknown(error: unknown): Record<string, unknown> {
  if (error instanceof Error && 'code' in error && error.code === METHOD_NOT_FOUND) return {};
  throw error;
}
