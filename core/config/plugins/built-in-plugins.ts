import manifest from '../../../resources/plugins/language-servers/.cairn-plugin/plugin.json';
import lspServers from '../../../resources/plugins/language-servers/.lsp.json';
import { emptyPlugin, type FoundPlugin } from './read-plugin';

const lineOf = (): number => 1;

/** They are part of the bundle, since the packed app has no folder of resources. So their paths only name them. */
export function builtInPlugins(): FoundPlugin[] {
  const plugin = {
    ...emptyPlugin({ source: 'built-in', path: `resources/plugins/${manifest.name}` }),
    ...manifest,
  };
  const { owner, name, root } = plugin;

  plugin.declarations.push({
    owner,
    path: `${root}/.lsp.json`,
    plugin: { name, root },
    dialect: 'cairn',
    lspServers,
    lineOf,
  });
  return [plugin];
}
