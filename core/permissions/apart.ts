import { RULE_SYNTAX } from '../config/schema';
import type { Policy } from './policy';

/** Rules for these tools cannot let a write out of the workspace: that always asks. */
const HARMLESS =
  /^(read|edit|write|multi_?edit|notebook_?edit|(read|edit|write)_file|glob|grep|web_?(fetch|search)|skill|use_skill|agent|task)$/i;

/**
 * The policy in a worktree that must leave its project alone. It has the project's rules and extra folders,
 * which were given for work that the user watches, and either could reach the project itself. So the folders
 * are only read, and a command is allowed by a rule only where the sandbox will hold it.
 */
export function keptApart(policy: Policy, hasSandbox: boolean): Policy {
  const holds = (rule: string): boolean => {
    const tool = RULE_SYNTAX.exec(rule)?.[1] ?? '';
    return HARMLESS.test(tool) || (hasSandbox && /^bash$/i.test(tool));
  };
  return {
    ...policy,
    isApart: true,
    allow: policy.allow.filter(holds),
    folders: [],
    readable: policy.folders,
  };
}
