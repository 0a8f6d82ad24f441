import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { phrase, type Phrase } from '../../resources/translations';
import { MODES, type Mode } from '../config/schema';
import { isInside, shortPath } from '../files/real-path';
import { isSystemPath } from '../sandbox/system-paths';
import type { Toolchain } from '../sandbox/toolchains';
import { asInOriginal, beyondCopy, type CopyBounds } from './copy-bounds';
import { changesNothing, concernOf, isFileTouch, type Concern, type FileTouch, type Touch } from './effects';
import { rootOf, type WorkingFolders } from './extra-folders';
import type { LinkedFile } from './linked-files';
import { isListedHost, localPortOf } from './network';
import { matchesPath } from './path-pattern';
import { isPublished } from './published-files';
import { pathsOfRules, ruleCovers, ruleFor } from './rules';
import { controlsGitOrAgent, isBlockDevice, isSecretPath, showsSecrets } from './sensitive-paths';
import { isUserSetting } from './user-settings';
import { verdictOf, type Finding, type Verdict } from './verdict';

/** Every path here is a real path. */
export interface Policy extends WorkingFolders {
  mode: Mode;
  /** Whether commands run in the sandbox, as they do in `auto` mode where there is one. */
  isSandboxed: boolean;
  /** Set in a worktree that must leave its project alone. Its commands run in the sandbox in every mode. */
  isApart?: boolean;
  /** Set in an attempt's copy of the user's folder. */
  copy?: CopyBounds;
  keepsHistory: boolean;
  allow: string[];
  ask: string[];
  deny: string[];
  network: string[];
  /** Patterns of the files that the user says are no secrets, whatever their names. */
  notSecret: string[];
  /** The folder that the user chose. A worktree has its project's. */
  project: string;
  /** Cairn's home, which holds keys, trust and other sessions. */
  home: string;
  /** The user's home folder, as commands know it. */
  userHome: string;
  /** Folders that are as free to read as the workspace, such as the session's saved output. */
  readable: string[];
  /** What commands need in order to run. With the system, it is all that `auto` reads elsewhere unasked. */
  toolchains: Toolchain[];
  links: LinkedFile[];
  /** Guarded files that the plugin's script which is about to run may write in the sandbox. */
  stateFiles?: string[];
  /** The top of the repository, if the workspace is a part of one. It is open as toolchains are. */
  repository?: string;
  /** The PATH of the session's next command. */
  searchPath?: string;
  /** The variables that its earlier commands have set, each as `NAME=value`. */
  exported?: string[];
  /** Whether a port of this machine belongs to one of the session's own servers. */
  ownsPort?: (port: number) => Promise<boolean>;
  /** The programs in git's settings that the user has trusted with the folder. */
  gitHelpers: string[];
}

export function narrowerMode(mode: Mode, other: Mode = mode): Mode {
  return MODES.indexOf(other) < MODES.indexOf(mode) ? other : mode;
}

/** Judges a call by everything that it touches. The strictest finding stands. */
export function judge(policy: Policy, tool: string, touches: Touch[]): Verdict {
  return verdictOf(touches.map((touch) => ({ touch, ...judgeTouch(policy, tool, touch) })));
}

/** Whether a rule or the always-ask class holds a file back, in whichever mode. */
export function isGuarded(policy: Policy, touch: FileTouch, also?: 'or outside'): boolean {
  if (also && !rootOf(policy, touch.target)) return true;
  if (restrictionOf([...policy.deny, ...policy.ask], policy, '', touch)) return true;
  return (beyondCopy(policy, touch) ?? concernWithFile(policy, touch)) !== undefined;
}

/** The first of these deny or ask rules that covers a touch, or in a copy its original. */
function restrictionOf(rules: string[], policy: Policy, tool: string, touch: Touch): string | undefined {
  const subject = { tool, touch, workspace: policy.workspace, userHome: policy.userHome };
  const rule = rules.find((each) => ruleCovers(each, 'restrict', subject));
  const original = !rule && rules.length > 0 && isFileTouch(touch) && asInOriginal(policy, touch);
  return original ? restrictionOf(rules, original[0], tool, original[1]) : rule;
}

/** Whether a read is of something that the sandbox shows to no command, unless a rule or the user opens it. */
export function isClosed(policy: Policy, { kind, target, part, isTemporary }: FileTouch): boolean {
  const { readable, toolchains, repository, userHome } = policy;
  const holds = (folder: string | undefined): boolean => folder !== undefined && isInside(folder, target);
  if (kind !== 'read' || rootOf(policy, target) || readable.some(holds) || holds(repository)) return false;
  if (toolchains.some(({ real }) => holds(real))) return false;
  if (userHome !== sep && holds(userHome)) return true;

  // A model that looks for a command's temporary file should learn that it is not here, without a question.
  if (target.startsWith('/tmp/') && !existsSync(target)) return false;

  // A command has a root, processes and a temporary folder of its own, where a file tool would see the machine's.
  if (part !== undefined && (isTemporary || /^\/(tmp|var\/tmp|proc\/.*)?$/.test(target))) return false;
  return (
    !isSystemPath(target) ||
    (part === undefined && (isInside(target, userHome) || /^\/(proc|dev|System)$/.test(target)))
  );
}

/** The layers in order: hard blocks, deny rules, what always asks, what is allowed, and then a question. */
function judgeTouch(policy: Policy, tool: string, touch: Touch): Omit<Finding, 'touch'> {
  const { mode, workspace, userHome } = policy;
  const subject = { tool, touch, workspace, userHome };
  const concern = isFileTouch(touch) ? concernWithFile(policy, touch) : concernOf(touch);
  if (concern?.level === 'blocked') return { decision: 'deny', reason: concern.reason };

  const beyond = isFileTouch(touch) && beyondCopy(policy, touch);
  if (beyond) return { decision: 'deny', reason: beyond };

  const denyRule = restrictionOf(policy.deny, policy, tool, touch);
  if (denyRule) return { decision: 'deny', reason: phrase('reason.denyRule', { rule: denyRule }) };

  if (touch.kind === 'question') return { decision: 'ask', reason: touch.reason };
  if (mode === 'bypass') return { decision: 'allow', reason: phrase('reason.bypass') };
  if (mode === 'plan' && touch.kind !== 'host' && !changesNothing(touch))
    return { decision: 'deny', reason: phrase('reason.plan') };

  if (touch.kind === 'loss') return { decision: 'ask', reason: touch.reason };
  if (concern && !(concern.level === 'vague' && policy.isSandboxed))
    return { decision: 'ask', reason: concern.reason, isUnconfinable: concern.level === 'unconfinable' };

  const askRule = restrictionOf(policy.ask, policy, tool, touch);
  if (askRule) {
    const reason = phrase('reason.askRule', { rule: askRule });
    return { decision: 'ask', reason, isUnconfinable: isFileTouch(touch) };
  }

  const usual = byMode(policy, touch);
  // The sandbox would make a file that is only mentioned look missing, so that asks too.
  const isSpared = touch.isIncidental && !(touch.kind === 'read' && policy.isSandboxed);
  if (usual.decision === 'allow' || isSpared) return { ...usual, decision: 'allow' };

  const allowRule = policy.allow.find((rule) => ruleCovers(rule, 'permit', subject));
  if (allowRule) return { decision: 'allow', reason: phrase('reason.allowRule', { rule: allowRule }) };
  return { ...usual, rule: ruleFor(subject), isRoutine: true };
}

/** The one path policy, for every tool and for the shell. */
function concernWithFile(policy: Policy, touch: FileTouch): Concern | undefined {
  const original = asInOriginal(policy, touch);
  if (original) return concernWithFile(...original);

  const { workspace, home, userHome, readable } = policy;
  const { kind, target, alias = target } = touch;
  const root = rootOf(policy, target);
  const isWithin = root !== undefined;
  const about = (level: Concern['level'], key: Parameters<typeof phrase>[0]): Concern => ({
    level,
    reason: phrase(key, { path: shortPath(workspace, target) }),
  });

  if (kind === 'write' && [target, alias].some(isBlockDevice)) return about('blocked', 'reason.blockDevice');
  const isReadable = kind === 'read' && readable.some((folder) => isInside(folder, target));

  // A scratch workspace lies inside the home, and is the session's own.
  const isOurs =
    isInside(home, target) && !(root === workspace && workspace !== home && isInside(home, workspace));
  const isNamesOnly = touch.isListing && isWithin;
  const isSecret = (path: string): boolean =>
    (kind === 'read' ? showsSecrets(path, touch.version) : isSecretPath(path)) &&
    !policy.notSecret.some((pattern) => matchesPath(pattern, path, policy, false)) &&
    !(path === target && isPublished(policy, path));
  if (isOurs && !isReadable) return about('unconfinable', 'reason.secret');

  // A folder of dotfiles holds the real settings, under names that do not give them away.
  const linked = policy.links
    .filter(({ real }) => target.startsWith(real) && isInside(real, target) && !isInside(real, root ?? sep))
    .map(({ link, real }) => join(link, relative(real, target)));
  const names = [...new Set([target, alias, ...linked])];
  if (!isNamesOnly && names.some(isSecret)) return about('unconfinable', 'reason.secret');

  const chosen = (): string[] => [
    workspace,
    ...policy.folders,
    ...(kind === 'read'
      ? [
          ...readable,
          policy.repository ?? workspace,
          ...policy.toolchains.map(({ real }) => real),
          ...pathsOfRules(policy.allow, kind, policy),
        ]
      : []),
  ];
  const paths = kind === 'write' ? names : [target];
  if (
    !isNamesOnly &&
    (isWithin || kind === 'read') &&
    paths.some((path) => isUserSetting(userHome, path, chosen))
  )
    return about('unconfinable', kind === 'read' ? 'reason.readsSettings' : 'reason.changesSettings');
  if (kind === 'read') return undefined;

  if (!isWithin) {
    const isOwnTemp = policy.isSandboxed && touch.isTemporary && !isInside(userHome, target);
    return isOwnTemp && ![workspace, ...policy.folders].some((folder) => isInside(target, folder))
      ? undefined
      : about('unconfinable', 'reason.writeOutside');
  }
  // Outside the workspace the whole path counts, since an extra folder may itself be `.git` or `~/.claude`.
  if ([target, alias].some((path) => controlsGitOrAgent(shortPath(workspace, path))))
    return about('unconfinable', 'reason.protected');
  return undefined;
}

/** What the mode says of a touch that no rule covers. */
function byMode(policy: Policy, touch: Touch): Pick<Finding, 'decision' | 'reason'> {
  const { mode, readable, isSandboxed } = policy;
  const { target } = touch;
  const allow = (reason: Phrase): Pick<Finding, 'decision' | 'reason'> => ({ decision: 'allow', reason });
  const ask = (reason: Phrase): Pick<Finding, 'decision' | 'reason'> => ({ decision: 'ask', reason });

  switch (touch.kind) {
    case 'nothing':
      return allow(phrase('reason.readOnly'));
    case 'read':
      if (
        (isSandboxed && !isClosed(policy, touch)) ||
        rootOf(policy, target) ||
        readable.some((folder) => isInside(folder, target))
      )
        return allow(phrase('reason.readOnly'));
      return ask(phrase('reason.readOutside', { path: target }));
    case 'write':
      return mode === 'edits' || mode === 'auto' || policy.copy
        ? allow(phrase('reason.editsAllowed'))
        : ask(phrase('reason.write'));
    case 'command':
      if (touch.isReadOnly && !touch.concern) return allow(phrase('reason.readOnly'));
      if (isSandboxed) return allow(phrase('reason.sandboxed'));
      return ask(phrase(mode === 'auto' ? 'reason.noSandbox' : 'reason.command'));
    case 'host':
      if (touch.isOwnServer) return allow(phrase('reason.ownServer', { host: target }));
      if (isListedHost(policy.network, target)) return allow(phrase('reason.listedHost', { host: target }));
      return ask(phrase(localPortOf(target) ? 'reason.localServer' : 'reason.host', { host: target }));
    case 'action':
    case 'loss':
      return ask(touch.reason);
    case 'question':
    case 'undeclared':
      return ask(phrase(target ? 'reason.startsServer' : 'reason.undeclared'));
  }
}
