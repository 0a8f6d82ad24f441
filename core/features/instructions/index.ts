export { briefing, toolDiscovery } from './briefing';
export { instructionFoldersIn } from './instructions';
