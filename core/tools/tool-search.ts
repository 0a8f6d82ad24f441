import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { clip } from '../workspace/bounded-text';
import { specOf } from './registry';
import { defineTool, ToolError, type Tool, type ToolContext } from './tool';
import type { ToolSet } from './tool-set';

const MAX_MATCHES = 5;
const MAX_MORE = 150;
const MAX_HINT = 80;
const MAX_INSTRUCTIONS = 4000;

type Score = (tool: Pick<Tool, 'name' | 'description'>) => number;

export const toolSearch = defineTool({
  name: 'tool_search',
  description: 'Describe tools that are not listed here, by name or keywords. Then call them with use_tool.',
  schema: z.object({ query: z.string() }),
  isListed: true,
  isParallel: true,
  label: phrase('tool.tool_search'),
  subject: ({ query }) => query,
  effects: () => ({}),

  async run({ query }, context) {
    const scoreOf = scorerFor(query);
    const own = context.tools.unlisted();
    const opened = await openSets(query, scoreOf, context);

    const matches = [...own, ...opened.flatMap(({ tools }) => tools)]
      .filter((tool) => scoreOf(tool) > 0)
      .sort((a, b) => scoreOf(b) - scoreOf(a));
    const best = matches.slice(0, MAX_MATCHES);
    const more = matches.slice(MAX_MATCHES, MAX_MORE).map(({ name }) => name);

    const lines = [
      ...best.map((tool) => JSON.stringify(specOf(tool))),
      ...(more.length > 0
        ? [`Also matching, and described when asked for by name: ${more.join(', ')}.`]
        : []),
      ...opened.flatMap(({ tools, note }) =>
        note && (tools.length === 0 || tools.some((tool) => best.includes(tool))) ? [note] : [],
      ),
    ];
    if (best.length > 0) return { output: lines.join('\n') };

    const { sets } = context.tools;
    const indexes = [`Nothing matches. ${toolIndex(own)}`, ...(sets.length > 0 ? [setIndex(sets)] : [])];
    return { output: [...indexes, ...lines].join('\n') };
  },
});

function scorerFor(query: string): Score {
  const lower = query.toLowerCase();
  const names = new Set(lower.match(/[\p{L}\p{N}_-]+/gu));
  const words = lower.match(/[\p{L}\p{N}]+/gu) ?? [];

  return ({ name, description }) =>
    (names.has(name.toLowerCase()) ? 1000 : 0) +
    words.filter((word) => name.toLowerCase().includes(word)).length * 3 +
    words.filter((word) => description.toLowerCase().includes(word)).length;
}

/** Loads the sets that the query names, or else those that could hold a match. One of our own names starts none. */
async function openSets(
  query: string,
  scoreOf: Score,
  { tools: registry, signal }: ToolContext,
): Promise<{ tools: Tool[]; note?: string }[]> {
  if (registry.unlisted().some(({ name }) => name === query.trim())) return [];
  const named = registry.sets.filter(({ prefix }) => query.includes(prefix));

  const open = async (set: ToolSet): Promise<{ tools: Tool[]; note?: string }> => {
    const known = named.length > 0 ? undefined : await set.remembered?.();
    const isMentioned = scoreOf({ name: set.prefix, description: set.hint ?? '' }) > 0;
    if (known && !isMentioned && !known.some((tool) => scoreOf(tool) > 0)) return { tools: [] };

    const loaded = await registry.load(set, signal);
    if (loaded instanceof ToolError) return { tools: [], note: loaded.message };

    const { tools, instructions } = loaded;
    return { tools, note: instructions && `About ${set.prefix}*: ${clip(instructions, MAX_INSTRUCTIONS)}` };
  };
  return Promise.all((named.length > 0 ? named : registry.sets).map(open));
}

/** Names the tools that requests do not list. */
export function toolIndex(unlisted: Tool[]): string {
  const names = unlisted.map((tool) => tool.name);
  if (names.length === 0) return 'There are no more tools than those listed.';
  return `More tools, through tool_search and use_tool: ${names.join(', ')}.`;
}

export function setIndex(sets: ToolSet[]): string {
  if (sets.length === 0) return 'There are no tools from servers or plugins now.';

  const names = sets.map(({ prefix, hint }) => `${prefix}*${hint ? ` (${clip(hint, MAX_HINT)})` : ''}`);
  return `Tools from servers and plugins, which tool_search describes: ${names.join(', ')}.`;
}
