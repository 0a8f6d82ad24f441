import { FormDialogue } from '../../core/agent/form-dialogue';
import { answerOf, type Question, type QuestionAnswer } from '../../core/agent/question-broker';
import { visibleLine } from '../../resources/translations/visible-text';
import { holdTerminal, ON_STDERR, type Dialogue } from './question';
import { inWords, language, say } from './terminal';

/** Puts one of the model's questions on the terminal. A bare Enter leaves the choice to the model. */
export function askQuestion(
  question: Question,
  signal: AbortSignal,
  { tell, askLine }: Dialogue = ON_STDERR,
): Promise<QuestionAnswer> {
  const { allowsSeveral, phrases, form } = question;
  const text = phrases ? inWords(phrases.text) : question.text;
  const options = phrases?.options.map((option) => inWords(option)) ?? question.options;
  const choosing = allowsSeveral ? 'cli.question.several' : 'cli.question.one';
  const asking = options.length > 0 ? choosing : 'cli.question.text';
  const prompt = `  ${say(phrases ? 'resume.cli.choose' : asking)}`;

  return holdTerminal(async () => {
    if (signal.aborted) return {};

    if (form) tell(`  ${say('form.asks', { asker: visibleLine(form.asker) })}`);
    tell(text.replace(/^/gm, '  │ '), 'bold');
    if (form) return fillIn(new FormDialogue(form, language), signal, { tell, askLine });

    for (const [index, option] of options.entries()) tell(`  ${index + 1}. ${visibleLine(option)}`);

    for (;;) {
      const answer = answerOf((await askLine(prompt, { signal })) ?? '', question);
      if (answer) return answer;
    }
  });
}

async function fillIn(
  form: FormDialogue,
  signal: AbortSignal,
  { tell, askLine }: Dialogue,
): Promise<QuestionAnswer> {
  for (;;) {
    const { lines, prompt, isSecret } = form.next();
    for (const line of lines) tell(`  ${line}`);

    const typed = await askLine(`  ${prompt}`, { signal, isSecret });
    const answer = typed === undefined ? ({ action: 'cancel' } as const) : form.take(typed);
    if (answer) return answer;
  }
}
