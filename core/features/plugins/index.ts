export { type PluginSource, installPlugin } from './install-plugin';
export { Plugins } from './plugins';
