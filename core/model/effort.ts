import { EFFORTS, type Effort } from '../config/schema';

/** What stands in for each level, nearest first. A request to reason never turns reasoning off. */
const NEAREST: Record<Effort, Effort[]> = {
  off: ['off', 'low', 'medium', 'high'],
  low: ['low', 'medium', 'high'],
  medium: ['medium', 'high', 'low'],
  high: ['high', 'medium', 'low'],
};

/** For models that take a budget of tokens instead of a level. */
export const THINKING_BUDGETS = { low: 2048, medium: 8192, high: 16_000 };

const ABOUT_EFFORT = /reason|think|effort|思考|推理/i;

/** How servers say that a model always reasons. */
const ALWAYS_REASONS =
  /reasoning is mandatory|only works in thinking mode|cannot be (disabled|turned off)|restricted to true|only type=enabled|始终思考|(不支持|无法|不能)关闭/i;

/** What comes before a list of the levels that a model takes. */
const LIST_OF_LEVELS =
  /(?:please use|(?:supported|accepted|allowed|valid) (?:values|levels)|one of|(?:should|must) be|请使用|[仅只]支持)([^.。]*)/i;

/** With no level left, the model uses its own. */
export function nearestEffort(wanted: Effort | undefined, refused: Effort[]): Effort | undefined {
  return wanted && NEAREST[wanted].find((level) => !refused.includes(level));
}

/** The levels that a refusal rules out. None, where it is not about the level that was `sent`. */
export function effortsRefusedIn(said: string, sent: Effort): Effort[] {
  if (!ABOUT_EFFORT.test(said)) return [];

  const list = LIST_OF_LEVELS.exec(said)?.[1] ?? '';
  const taken = EFFORTS.filter((level) => new RegExp(`\\b${wordsFor(level)}\\b`).test(list));
  if (taken.some((level) => level !== 'off') && !taken.includes(sent))
    return EFFORTS.filter((level) => !taken.includes(level));

  const isQuoted = new RegExp(`['"\`.=]${wordsFor(sent)}\\b`).test(said);
  return (isQuoted && !taken.includes(sent)) || (sent === 'off' && ALWAYS_REASONS.test(said)) ? [sent] : [];
}

function wordsFor(level: Effort): string {
  return level === 'off' ? '(none|disabled)' : level;
}
