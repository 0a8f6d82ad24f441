export { loadAgentTypes } from './agent-files';
export { type Task, delegate } from './delegation';
export { Subagents, agentEffects, findType } from './subagents';
