export { installPlugin, type Review } from './install-plugin';
export { addMarketplace, refreshMarketplace, removeMarketplace } from './marketplace-changes';
export { browseMarketplaces, type Offer, type Shelf } from './marketplace-offers';
export type { PluginSource } from './plugin-source';
export { Plugins } from './plugins';
