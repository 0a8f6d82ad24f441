import { plain, type Phrase } from '../../../resources/translations';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { ToolSpec } from '../../model/protocol';
import { specOf, ToolRegistry } from '../../tools/registry';
import { ToolError } from '../../tools/tool';

const LOAD_MS = 60_000;

export interface NodeTools {
  tools: Map<string, ToolSpec>;
  /** The prefixes of the sets that were not loaded. */
  unloaded: string[];
  problems: Phrase[];
}

/** The tools that a node can call. Only the servers that `wanted` names, by a tool or by a prefix, are started. */
export async function nodeTools(
  features: Feature[],
  settings: WorkspaceSettings,
  wanted: string[],
): Promise<NodeTools> {
  const sets = (
    await Promise.all(features.map(async (feature) => feature.toolSets?.(settings) ?? []))
  ).flat();
  const needed = sets.filter(({ prefix }) => wanted.some((name) => name.startsWith(prefix)));

  const registry = new ToolRegistry();
  const loaded = await Promise.all(needed.map((set) => registry.load(set, AbortSignal.timeout(LOAD_MS))));
  const all = [...features, ...loaded].flatMap((source) =>
    source instanceof ToolError ? [] : (source.tools ?? []),
  );

  return {
    // Those that only the root agent gets have nodes of their own, or mean nothing outside a conversation.
    tools: new Map(all.filter(({ isRootOnly }) => !isRootOnly).map((tool) => [tool.name, specOf(tool)])),
    unloaded: sets.filter((set) => !needed.includes(set)).map(({ prefix }) => prefix),
    problems: loaded.flatMap((set) => (set instanceof ToolError ? [plain(set.message)] : [])),
  };
}
