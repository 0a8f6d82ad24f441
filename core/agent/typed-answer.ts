import type { Question, QuestionAnswer } from './question-broker';

/** Parses a typed answer. A single digit that is not an option is rejected, and a longer number is free text. */
export function answerOf(typed: string, { options, allowsSeveral }: Question): QuestionAnswer | undefined {
  // A Chinese input method types wide digits and commas.
  const words = typed
    .normalize('NFKC')
    .split(/[\s,、]+/)
    .filter(Boolean);
  if (options.length === 0 || !words.every((word) => /^\d$/.test(word))) return { text: typed };

  const chosen = [...new Set(words.map((word) => Number(word) - 1))];
  const isOffered = chosen.every((index) => index in options) && (allowsSeveral || chosen.length <= 1);
  return isOffered ? { chosen } : undefined;
}
