import type { Phrase } from '../../resources/translations';
import { concernOf, type Touch } from './effects';

/** The verdict on one touch. */
export interface Finding {
  touch: Touch;
  decision: 'allow' | 'ask' | 'deny';
  reason: Phrase;
  /** Would let such a touch through from now on. What must always ask has none. */
  rule?: string;
  /** It asks only because no allow rule covers it. */
  isRoutine?: boolean;
  /** The sandbox would stop it, so approving it means running it outside. */
  isUnconfinable?: boolean;
}

export interface Verdict extends Pick<Finding, 'decision' | 'reason'> {
  findings: Finding[];
  /** Together these would let such a call through from now on. */
  rules: string[];
}

/** One part of a command line, by the strictest finding on it. */
export interface JudgedPart extends Pick<Finding, 'decision' | 'reason'> {
  text: string;
}

/** More than anybody reads before saving them. */
export const MAX_RULES = 20;

/** Past this many, the parts that pass are left out. */
const MAX_PARTS = 30;

export function verdictOf(findings: Finding[]): Verdict {
  const { decision, reason } = strictest(findings);
  const wanted = new Set(findings.filter((each) => each.decision !== 'allow').map(({ rule }) => rule));
  const rules = [...wanted].filter((rule) => rule !== undefined);

  const isCoverable = rules.length === wanted.size && rules.length <= MAX_RULES;
  return { decision, reason, findings, rules: isCoverable ? rules : [] };
}

export function partsOf(findings: Finding[]): JudgedPart[] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const { part } = finding.touch;
    if (part !== undefined) groups.set(part, [...(groups.get(part) ?? []), finding]);
  }

  const parts = [...groups].map(([text, group]) => {
    const { decision, reason } = strictest(group);
    return { text, decision, reason };
  });
  return parts.length > MAX_PARTS ? parts.filter(({ decision }) => decision !== 'allow') : parts;
}

/** Among equals, the one whose reason says most. */
function strictest(findings: Finding[]): Pick<Finding, 'decision' | 'reason'> {
  const weight = ({ decision, rule, touch }: Finding): number => {
    if (decision === 'deny') return concernOf(touch)?.level === 'blocked' ? 6 : 5;
    if (decision === 'ask') return rule === undefined && concernOf(touch)?.level !== 'vague' ? 4 : 3;
    if (touch.kind !== 'command' || touch.isIncidental) return 0;
    return touch.isReadOnly ? 1 : 2;
  };
  return findings.reduce((first, next) => (weight(next) > weight(first) ? next : first));
}
