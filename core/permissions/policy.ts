import { phrase, type Phrase } from '../../resources/translations';
import type { Mode } from '../config/schema';
import { isInside, shortPath } from '../files/real-path';
import type { Touch } from './effects';
import { ruleCovers, ruleFor } from './rules';
import { controlsGitOrAgent, holdsSecrets } from './sensitive-paths';

export interface Policy {
  mode: Mode;
  allow: string[];
  ask: string[];
  deny: string[];
  /** Real paths, both. The home holds keys, trust and other sessions. */
  workspace: string;
  home: string;
}

export type Verdict =
  | { decision: 'allow' }
  | { decision: 'deny'; reason: Phrase }
  /** `rule` would let such a call through from now on. What must always ask has none. */
  | { decision: 'ask'; reason: Phrase; rule: string | null };

const ALLOW: Verdict = { decision: 'allow' };

/** Judges a call by everything that it touches. The strictest verdict stands. */
export function judge(policy: Policy, tool: string, touches: Touch[]): Verdict {
  const verdicts = touches.map((touch) => judgeTouch(policy, tool, touch));
  const asking = verdicts.filter((verdict) => verdict.decision === 'ask');

  const denial = verdicts.find((verdict) => verdict.decision === 'deny');
  if (denial) return denial;

  const first = asking.find((verdict) => verdict.rule === null) ?? asking[0];
  if (!first) return ALLOW;
  return asking.length > 1 ? { ...first, rule: null } : first;
}

function judgeTouch(policy: Policy, tool: string, touch: Touch): Verdict {
  const { mode, workspace } = policy;
  const subject = { tool, touch, workspace };
  const isReadOnly = touch.kind === 'read' || touch.kind === 'nothing';

  const denyRule = policy.deny.find((rule) => ruleCovers(rule, 'restrict', subject));
  if (denyRule) return { decision: 'deny', reason: phrase('reason.denyRule', { rule: denyRule }) };

  if (mode === 'bypass') return ALLOW;
  if (mode === 'plan' && !isReadOnly) return { decision: 'deny', reason: phrase('reason.plan') };

  const askRule = policy.ask.find((rule) => ruleCovers(rule, 'restrict', subject));
  const mustAsk = askRule ? phrase('reason.askRule', { rule: askRule }) : alwaysAsks(policy, touch);
  if (mustAsk) return { decision: 'ask', reason: mustAsk, rule: null };

  const reason = asksUnlessAllowed(policy, touch);
  if (!reason || policy.allow.some((rule) => ruleCovers(rule, 'permit', subject))) return ALLOW;
  return { decision: 'ask', reason, rule: ruleFor(subject) };
}

/** The class that no allow rule and no mode but `bypass` lets through. */
function alwaysAsks(
  { workspace, home }: Policy,
  { kind, target, alias = target }: Touch,
): Phrase | undefined {
  if (kind !== 'read' && kind !== 'write') return undefined;
  const path = shortPath(workspace, target);

  // A scratch workspace lies inside the home, and is the session's own.
  const isOurs =
    isInside(home, target) &&
    !(isInside(home, workspace) && workspace !== home && isInside(workspace, target));
  if (isOurs || holdsSecrets(target) || holdsSecrets(alias)) return phrase('reason.secret', { path });
  if (kind === 'read') return undefined;

  if (!isInside(workspace, target)) return phrase('reason.writeOutside', { path });
  const isControl = [path, shortPath(workspace, alias)].some(controlsGitOrAgent);
  return isControl ? phrase('reason.protected', { path }) : undefined;
}

function asksUnlessAllowed({ mode, workspace }: Policy, { kind, target }: Touch): Phrase | undefined {
  switch (kind) {
    case 'nothing':
      return undefined;
    case 'read':
      return isInside(workspace, target) ? undefined : phrase('reason.readOutside', { path: target });
    case 'write':
      return mode === 'edits' || mode === 'auto' ? undefined : phrase('reason.write');
    case 'command':
      return phrase(mode === 'auto' ? 'reason.noSandbox' : 'reason.command');
    case 'host':
      return phrase('reason.host', { host: target });
    case 'undeclared':
      return phrase('reason.undeclared');
  }
}
