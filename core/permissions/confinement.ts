import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Confinement } from '../sandbox/sandbox';
import { runsOnlyGit } from './cover';
import { isFileTouch, type Touch } from './effects';
import { isClosed, isGuarded, type Policy } from './policy';
import { pathRules, pathsOfRules } from './rules';
import { isDependencyFolder, mayShowSecrets } from './sensitive-paths';

/**
 * Gives the sandbox the policy's answers about files, so that a command sees what the file tools see.
 * A command that has passed the gate may also read the closed paths among its `touches`.
 */
export function confinementOf(
  given: Policy,
  touches: Touch[] = [],
): Omit<Confinement, 'sessionId' | 'allowsHost'> {
  // Outside `auto`, a path that a command only mentions passes with no question.
  const named = touches
    .filter(isFileTouch)
    .filter((touch) => isClosed(given, touch) && (given.isSandboxed || !touch.isIncidental))
    .map(({ target }) => target);

  // The scan puts every file to these rules, so those about commands and hosts are left out.
  const policy = {
    ...given,
    allow: pathRules(given.allow),
    ask: pathRules(given.ask),
    deny: pathRules(given.deny),
  };
  const { workspace, folders, readable, allow, notSecret } = policy;
  const restrictions = [...policy.deny, ...policy.ask];
  const isHidden = (target: string): boolean => isGuarded(policy, { kind: 'read', target });

  return {
    workspace,
    folders,
    project: policy.project,
    sparesRepository: policy.isApart,
    home: policy.home,
    toolchains: policy.toolchains,
    readable: [
      ...readable,
      ...(policy.repository ? [policy.repository] : []),
      ...pathsOfRules(allow, 'read', policy),
      ...named,
    ],
    hidden: pathsOfRules(restrictions, 'read', policy),
    fingerprint: createHash('sha256')
      .update(
        JSON.stringify([
          workspace,
          folders,
          readable,
          allow,
          restrictions,
          notSecret,
          policy.links,
          policy.toolchains.length,
        ]),
      )
      .digest('hex'),
    runsOnlyGit: runsOnlyGit(touches),
    isHidden,
    mayBeHidden: (target) =>
      mayShowSecrets(target) || policy.links.some(({ real }) => real === target) || isHidden(target),
    isProtected: (target) => isGuarded(policy, { kind: 'write', target }),
    isControl: (target) => isGuarded({ ...policy, notSecret: ['*'] }, { kind: 'write', target }),
    mayHoldGuarded: (folder) =>
      !isDependencyFolder(basename(folder)) || restrictions.some((rule) => rule.includes(basename(folder))),
  };
}
