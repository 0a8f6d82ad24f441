export { otherAgents } from './other-agents';
