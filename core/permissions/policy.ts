import { phrase, type Phrase } from '../../resources/translations';
import { MODES, type Mode } from '../config/schema';
import { isInside, shortPath } from '../files/real-path';
import { changesNothing, concernOf, isFileTouch, type Concern, type FileTouch, type Touch } from './effects';
import { rootOf, type WorkingFolders } from './extra-folders';
import { isListedHost } from './network';
import { ruleCovers, ruleFor } from './rules';
import { controlsGitOrAgent, holdsSecrets, isBlockDevice } from './sensitive-paths';
import { verdictOf, type Finding, type Verdict } from './verdict';

/** Every path here is a real path. */
export interface Policy extends WorkingFolders {
  mode: Mode;
  /** Whether commands run in the sandbox, as they do in `auto` mode where there is one. */
  isSandboxed: boolean;
  /** Set in a worktree that must leave its project alone. Its commands run in the sandbox in every mode. */
  isApart?: boolean;
  keepsHistory: boolean;
  allow: string[];
  ask: string[];
  deny: string[];
  network: string[];
  /** Cairn's home, which holds keys, trust and other sessions. */
  home: string;
  /** The user's home folder, as commands know it. */
  userHome: string;
  /** Folders that are as free to read as the workspace, such as the session's saved output. */
  readable: string[];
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
  const subject = { tool: '', touch, workspace: policy.workspace };
  if (also && !rootOf(policy, touch.target)) return true;
  if ([...policy.deny, ...policy.ask].some((rule) => ruleCovers(rule, 'restrict', subject))) return true;
  return concernWithFile(policy, touch) !== undefined;
}

/** The layers in order: hard blocks, deny rules, what always asks, what is allowed, and then a question. */
function judgeTouch(policy: Policy, tool: string, touch: Touch): Omit<Finding, 'touch'> {
  const { mode, workspace } = policy;
  const subject = { tool, touch, workspace };
  const concern = isFileTouch(touch) ? concernWithFile(policy, touch) : concernOf(touch);
  if (concern?.level === 'blocked') return { decision: 'deny', reason: concern.reason };

  const denyRule = policy.deny.find((rule) => ruleCovers(rule, 'restrict', subject));
  if (denyRule) return { decision: 'deny', reason: phrase('reason.denyRule', { rule: denyRule }) };

  if (touch.kind === 'question') return { decision: 'ask', reason: touch.reason };
  if (mode === 'bypass') return { decision: 'allow', reason: phrase('reason.bypass') };
  if (mode === 'plan' && touch.kind !== 'host' && !changesNothing(touch))
    return { decision: 'deny', reason: phrase('reason.plan') };

  if (touch.kind === 'loss') return { decision: 'ask', reason: touch.reason };
  if (concern && !(concern.level === 'vague' && policy.isSandboxed))
    return { decision: 'ask', reason: concern.reason, isUnconfinable: concern.level === 'unconfinable' };

  const askRule = policy.ask.find((rule) => ruleCovers(rule, 'restrict', subject));
  if (askRule) {
    const reason = phrase('reason.askRule', { rule: askRule });
    return { decision: 'ask', reason, isUnconfinable: isFileTouch(touch) };
  }

  const usual = byMode(policy, touch);
  if (usual.decision === 'allow' || touch.isIncidental) return { ...usual, decision: 'allow' };

  const allowRule = policy.allow.find((rule) => ruleCovers(rule, 'permit', subject));
  if (allowRule) return { decision: 'allow', reason: phrase('reason.allowRule', { rule: allowRule }) };
  return { ...usual, rule: ruleFor(subject), isRoutine: true };
}

/** The one path policy, for every tool and for the shell. */
function concernWithFile(policy: Policy, touch: FileTouch): Concern | undefined {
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
  const isSecret = (holdsSecrets(target) || holdsSecrets(alias)) && !(touch.isListing && isWithin);
  if ((isOurs && !isReadable) || isSecret) return about('unconfinable', 'reason.secret');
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
      if (isSandboxed || rootOf(policy, target) || readable.some((folder) => isInside(folder, target)))
        return allow(phrase('reason.readOnly'));
      return ask(phrase('reason.readOutside', { path: target }));
    case 'write':
      return mode === 'edits' || mode === 'auto'
        ? allow(phrase('reason.editsAllowed'))
        : ask(phrase('reason.write'));
    case 'command':
      if (touch.isReadOnly && !touch.concern) return allow(phrase('reason.readOnly'));
      if (isSandboxed) return allow(phrase('reason.sandboxed'));
      return ask(phrase(mode === 'auto' ? 'reason.noSandbox' : 'reason.command'));
    case 'host':
      if (isListedHost(policy.network, target)) return allow(phrase('reason.listedHost', { host: target }));
      return ask(phrase('reason.host', { host: target }));
    case 'action':
    case 'loss':
      return ask(touch.reason);
    case 'question':
    case 'undeclared':
      return ask(phrase(target ? 'reason.startsServer' : 'reason.undeclared'));
  }
}
