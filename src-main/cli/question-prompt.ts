import type { Question, QuestionAnswer } from '../../core/agent/question-broker';
import { visibleLine } from '../../resources/translations/visible-text';
import { holdTerminal, ON_STDERR, type Dialogue } from './question';
import { say } from './terminal';

/** Puts one of the model's questions on the terminal. A bare Enter leaves the choice to the model. */
export function askQuestion(
  question: Question,
  signal: AbortSignal,
  { tell, askLine }: Dialogue = ON_STDERR,
): Promise<QuestionAnswer> {
  const { text, options, allowsSeveral } = question;
  const choosing = allowsSeveral ? 'cli.question.several' : 'cli.question.one';
  const prompt = `  ${say(options.length > 0 ? choosing : 'cli.question.text')}`;

  return holdTerminal(async () => {
    if (signal.aborted) return {};

    tell(text.replace(/^/gm, '  │ '), 'bold');
    for (const [index, option] of options.entries()) tell(`  ${index + 1}. ${visibleLine(option)}`);

    for (;;) {
      const answer = answerOf((await askLine(prompt, { signal })) ?? '', question);
      if (answer) return answer;
    }
  });
}

/** A digit that is no option is a slip, and gives nothing. A longer number is the user's own answer. */
function answerOf(typed: string, { options, allowsSeveral }: Question): QuestionAnswer | undefined {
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
