export { briefing, toolDiscovery } from './briefing';
export { placesIn } from './instructions';
