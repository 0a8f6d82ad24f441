import { bash } from '../tools/bash';
import type { Shells } from '../tools/shell/shells';
import { taskTools } from '../tools/tasks';
import type { Feature } from './feature';

/** Commands and background tasks. The state is loaded first, because the gate asks for the folder synchronously. */
export function shellTools(shells: Shells): Feature {
  return {
    tools: [bash(shells), ...taskTools(shells)],
    beforeTurn: ({ session, workspace }) => shells.load(session, workspace),
  };
}
