export { loadAgentTypes } from './agent-files';
export { type Task, delegate, followMode, onSpent } from './delegation';
export { agentEffects, findType } from './subagents';
