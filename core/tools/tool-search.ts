import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { specOf } from './registry';
import { defineTool, type Tool } from './tool';

const MAX_MATCHES = 5;

export const toolSearch = defineTool({
  name: 'tool_search',
  description: 'Describe tools that are not listed here, by name or keywords. Then call them with use_tool.',
  schema: z.object({ query: z.string() }),
  isListed: true,
  isParallel: true,
  label: phrase('tool.tool_search'),
  subject: ({ query }) => query,
  effects: () => ({}),

  run({ query }, context) {
    const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const scoreOf = ({ name, description }: Tool): number =>
      words.filter((word) => name.toLowerCase().includes(word)).length * 3 +
      words.filter((word) => description.toLowerCase().includes(word)).length;

    const tools = context.unlistedTools();
    const matches = tools.filter((tool) => scoreOf(tool) > 0).sort((a, b) => scoreOf(b) - scoreOf(a));
    if (matches.length === 0) return { output: `Nothing matches. ${toolIndex(tools)}` };

    return {
      output: matches
        .slice(0, MAX_MATCHES)
        .map((tool) => JSON.stringify(specOf(tool)))
        .join('\n'),
    };
  },
});

/** Names the tools that requests do not list. */
export function toolIndex(unlisted: Tool[]): string {
  const names = unlisted.map((tool) => tool.name);
  if (names.length === 0) return 'There are no more tools than those listed.';
  return `More tools, through tool_search and use_tool: ${names.join(', ')}.`;
}
