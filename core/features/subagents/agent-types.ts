import type { Mode, ModelChoice } from '../../config/schema';
import type { Unhonoured } from '../../config/unhonoured';
import { standsFor } from '../../permissions/tool-names';

/** A kind of subagent. Whatever it says can only narrow what its parent has. */
export interface AgentType {
  name: string;
  description: string;
  /** Follows the part of the system prompt that all subagents share. */
  prompt: string;
  /** With no list, it has the parent's tools. */
  tools?: string[];
  disallowedTools?: string[];
  /** Ask rules, in place of the hooks that its file has. */
  ask?: string[];
  unhonoured?: Unhonoured[];
  mode?: Mode;
  maxSteps?: number;
  /** `inherit` is the parent's model, also where routing names one for subagents. */
  model?: ModelChoice | 'inherit';
}

const READING = ['Read', 'Glob', 'Grep', 'LS', 'Bash', 'WebFetch', 'WebSearch', 'Skill', 'think'];

export const BUILT_IN_TYPES: AgentType[] = [
  { name: 'general', description: 'any task, with your tools', prompt: '' },
  {
    name: 'explore',
    description: 'finds things out, read-only',
    prompt: 'You explore. Search widely, read only what matters, and give paths and line numbers.',
    tools: READING,
    mode: 'plan',
  },
  {
    name: 'plan',
    description: 'designs a change, read-only',
    prompt:
      'You plan. Study what is there, then report the steps, the files that each touches, and the risks.',
    tools: READING,
    mode: 'plan',
  },
];

/** Without these, a type could not reach those of its tools that are unlisted, or answer to a schema. */
const ALWAYS_ALLOWED = ['tool_search', 'structured_output'];

export function allowsTool({ tools, disallowedTools = [] }: AgentType, tool: string): boolean {
  if (ALWAYS_ALLOWED.includes(tool)) return true;

  const isGiven = tools?.some((entry) => names(entry.replace(/\(.*/s, ''), tool)) ?? true;
  return isGiven && !disallowedTools.some((entry) => names(entry, tool));
}

/**
 * The deny rules that a type adds: entries with a pattern, such as `Bash(git push *)`, and a ban on
 * writing by any means where both of the tools for it are taken away.
 */
export function denyRulesOf({ disallowedTools = [] }: AgentType): string[] {
  const isBanned = (tool: string): boolean => disallowedTools.some((entry) => names(entry, tool));
  const rules = disallowedTools.filter((entry) => entry.includes('('));
  return isBanned('write_file') && isBanned('edit_file') ? [...rules, 'Edit'] : rules;
}

/** An entry is a name, an alias, the start of names with a `*`, or an MCP server. */
function names(entry: string, tool: string): boolean {
  const [written, name] = [entry.trim().toLowerCase(), tool.toLowerCase()];
  if (written.endsWith('*')) return name.startsWith(written.slice(0, -1));
  return standsFor(written, name);
}
