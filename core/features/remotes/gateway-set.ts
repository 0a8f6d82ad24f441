import type { LoadedSet, ToolSet } from '../../tools/tool-set';
import type { ExtensionServices } from '../../agent/services';
import { fullNamesOf } from '../mcp';
import type { Remote } from './remote';

function prefixOf({ name }: Remote): string {
  return `remote__${name}__`;
}

/** By the server's own name for each tool on the allow list, the name that it has here. */
export function gatewayNames(remote: Remote): Map<string, string> {
  return fullNamesOf(prefixOf(remote), remote.kind === 'shannon' ? remote.tools : []);
}

/** A Shannon server's gateway tools, for one turn. The server is asked for them once, when one is wanted. */
export function gatewaySet(remote: Remote, services: ExtensionServices): ToolSet {
  const names = gatewayNames(remote);
  let loaded: LoadedSet | undefined;

  const load = async (signal: AbortSignal): Promise<LoadedSet> => {
    const [{ Connection }, { allowedEntries, gatewayTool }] = await Promise.all([
      import('./connection'),
      import('./gateway-tools'),
    ]);
    const connection = new Connection(remote, services);
    const entries = await allowedEntries(connection, { signal });
    const tools = entries.map((entry) => gatewayTool(connection, entry, names.get(entry.name) ?? entry.name));
    return { tools: await Promise.all(tools) };
  };

  return {
    prefix: prefixOf(remote),
    hint: remote.tools.join(', '),
    load: async (signal) => (loaded ??= await load(signal)),
    remembered: async () => loaded?.tools ?? [...names.values()].map((name) => ({ name, description: '' })),
  };
}
