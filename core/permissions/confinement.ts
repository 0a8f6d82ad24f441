import { basename, dirname, sep } from 'node:path';
import type { Confinement } from '../sandbox/sandbox';
import { jsonDigest } from '../files/digest';
import { runsOnlyGit } from './cover';
import { isFileTouch, type Touch } from './effects';
import { lastNameTest, matchesPath } from './path-pattern';
import { isClosed, isGuarded, type Policy } from './policy';
import { pathRules, pathsOfRules, patternsOfRules, ruleCovers } from './rules';
import { isDependencyFolder, looksSecret, mayShowSecrets } from './sensitive-paths';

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
  const isHidden = (target: string, version?: string): boolean =>
    isGuarded(policy, { kind: 'read', target, version });

  const stateFiles = (policy.stateFiles ?? []).filter((target) =>
    restrictions.every(
      (rule) => !ruleCovers(rule, 'restrict', { ...policy, tool: '', touch: { kind: 'write', target } }),
    ),
  );
  const stateFolders = [...new Set(stateFiles.map((path) => dirname(path)))];
  // A script replaces its file by way of another, whose name starts the same.
  const isState = (target: string): boolean =>
    stateFolders.includes(target) ||
    stateFiles.some((path) => target.startsWith(path) && dirname(target) === dirname(path));

  return {
    stateFolders,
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
    fingerprint: jsonDigest([
      workspace,
      folders,
      readable,
      allow,
      restrictions,
      notSecret,
      stateFiles,
      policy.links,
      policy.toolchains.length,
    ]),
    runsOnlyGit: runsOnlyGit(touches),
    isHidden,
    looksSecret,
    mayBeHidden: (target) =>
      mayShowSecrets(target) || policy.links.some(({ real }) => real === target) || isHidden(target),
    isProtected: (target) => !isState(target) && isGuarded(policy, { kind: 'write', target }),
    isControl: (target) =>
      !isState(target) && isGuarded({ ...policy, notSecret: ['*'] }, { kind: 'write', target }),
    // A rule about writing there needs the full search.
    isInstalled: (folder) =>
      isDependencyFolder(basename(folder)) &&
      !patternsOfRules(restrictions, 'write').some((pattern) => pattern.includes(basename(folder))),
    suspects: suspectsOf(patternsOfRules(restrictions, 'read'), policy),
  };
}

/** No secret's pattern looks further up than `.config/gh/hosts.yml` does. */
const FOLDERS_THAT_MATTER = 2;

function suspectsOf(patterns: string[], { workspace, userHome }: Policy): Confinement['suspects'] {
  const isAnchored = patterns.some((pattern) => /\/[^]/.test(pattern));
  const tests = patterns.map((pattern) => {
    const mayMatch = lastNameTest(pattern);
    return (folder: string, name: string): boolean =>
      mayMatch(name) && matchesPath(pattern, folder + sep + name, { workspace, userHome }, true);
  });
  return {
    fingerprint: JSON.stringify([patterns, isAnchored && [workspace, userHome]]),
    reachSystem: patterns.some((pattern) => /^[^/]+\/?$|^\/\/(usr\/.*)?[*?[{](?!\*$)/.test(pattern)),
    in(folder) {
      const above = folder.split(sep).slice(-FOLDERS_THAT_MATTER);
      const start = above.some((name) => name.startsWith('.')) ? `/${above.join('/')}/` : '/';
      return (name) => mayShowSecrets(start + name) || tests.some((test) => test(folder, name));
    },
  };
}
