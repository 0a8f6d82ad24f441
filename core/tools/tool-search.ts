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

    // A tool that was set up after the session began is missing from its requests, listed or not.
    const named = context.tools
      .own()
      .filter((tool) => tool.isListed && query.split(/[^\w-]+/).includes(tool.name));
    const matches = [...own, ...named, ...opened.flatMap(({ tools }) => tools)]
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
    const indexes = [
      `Nothing matches: no tool is made for that. A command may do it. ${toolIndex(own)}`,
      ...(sets.length > 0 ? [setIndex(sets)] : []),
    ];
    return { output: [...indexes, ...lines].join('\n') };
  },
});

/** These are in too many names and descriptions to show that a tool fits. */
const COMMON = new Set(
  'a an the to of in on for with and or from by my some new tool tools create make add get set list edit update delete remove use run find read write'.split(
    ' ',
  ),
);

/** The shortest start that two forms of one word share. */
const MIN_STEM = 4;

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function mentions(text: string, word: string): boolean {
  // Chinese has no spaces between its words.
  if (/\P{ASCII}/u.test(word)) return text.toLowerCase().includes(word);

  const stem = word.length > MIN_STEM ? word.replace(/(ing|ies|es|ed|[sye])$/, '') : word;
  return wordsOf(text).some(
    (each) => each === word || (stem.length >= MIN_STEM ? each.startsWith(stem) : each === `${word}s`),
  );
}

/** A tool fits if a telling word of the query is in its name, or a third of them are in its description. */
function scorerFor(query: string): Score {
  const names = new Set(query.toLowerCase().match(/[\p{L}\p{N}_-]+/gu));
  const words = wordsOf(query);
  const rare = words.filter((word) => !COMMON.has(word));
  const telling = rare.length > 0 ? rare : words;

  return ({ name, description }) => {
    const count = (text: string, among: string[]): number =>
      among.filter((word) => mentions(text, word)).length;
    const isNamed = names.has(name.toLowerCase());
    const fits =
      isNamed || count(name, telling) > 0 || count(description, telling) * 3 >= Math.max(telling.length, 1);
    return fits ? (isNamed ? 1000 : 0) + count(name, words) * 3 + count(description, words) : 0;
  };
}

/** Loads the sets that the query names, or else those that could hold a match. One of our own names starts none. */
async function openSets(
  query: string,
  scoreOf: Score,
  { tools: registry, signal }: ToolContext,
): Promise<{ tools: Tool[]; note?: string }[]> {
  if (registry.own().some(({ name }) => name === query.trim())) return [];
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
