import { phrase, type Phrase } from '../../resources/translations';

/** A small file often loses half of itself for good reasons. */
const MIN_CHARACTERS = 500;
const SHRUNK_TO = 0.5;

/** A placeholder is a short remark. The bound also keeps the patterns below quick. */
const MAX_PLACEHOLDER_LENGTH = 120;
const MAX_REMARKS = 20_000;

const REMARK = /^(\/\/|\/\*|\{\/\*|#|<!--|--|;|\.\.\.|…|\[|\()/;
const PLACEHOLDERS = [
  /\b(rest|remainder) of\b.*\b(file|code|class|function|implementation|content|document|config)/i,
  /\b(rest|remaining|existing|other|previous|everything)\b.*\b(unchanged|same|omitted|as before|as is)\b/i,
  /(\.\.\.|…)\s*\(?(existing|previous|remaining|unchanged|rest|same as)\b/i,
  /\bkeep (the )?(rest|existing)\b/i,
  /(其余|其他|其它|剩余|原有|以下).*(不变|省略|同上)/,
];

/** Signs that a whole-file write would lose content that the model meant to keep. */
export function overwriteWarnings(before: string, after: string): Phrase[] {
  if (before === '') return [];
  const warnings: Phrase[] = [];

  if (before.length >= MIN_CHARACTERS && after.length < before.length * SHRUNK_TO) {
    const percent = Math.floor((1 - after.length / before.length) * 100);
    warnings.push(phrase('files.shrinks', { percent }));
  }

  const known = new Set(remarksOf(before));
  const line = remarksOf(after).find(
    (remark) => !known.has(remark) && PLACEHOLDERS.some((pattern) => pattern.test(remark)),
  );
  if (line) warnings.push(phrase('files.placeholder', { line }));
  return warnings;
}

function remarksOf(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line.length <= MAX_PLACEHOLDER_LENGTH && REMARK.test(line))
    .slice(0, MAX_REMARKS);
}
