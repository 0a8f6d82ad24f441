import type { Confinement } from '../sandbox/sandbox';
import { isGuarded, type Policy } from './policy';

/** Gives the sandbox the policy's answers about files, so that a command sees what the file tools see. */
export function confinementOf(policy: Policy): Omit<Confinement, 'sessionId' | 'allowsHost'> {
  return {
    workspace: policy.workspace,
    folders: policy.folders,
    sparesRepository: policy.isApart,
    home: policy.home,
    readable: policy.readable,
    isHidden: (target) => isGuarded(policy, { kind: 'read', target }),
    isProtected: (target) => isGuarded(policy, { kind: 'write', target }),
  };
}
