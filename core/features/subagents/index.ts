export { loadAgentTypes } from './agent-files';
export { type Task, delegate } from './delegation';
export { agentEffects, findType } from './subagents';
