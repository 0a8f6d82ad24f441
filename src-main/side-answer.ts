import type { Engine } from '../core/engine';
import { sayIn, type Language } from '../resources/translations';

/** Waits for the answer to a `/btw`, and gives it as Markdown for a front end that has no panel. */
export async function sideAnswer(
  engine: Engine,
  id: string,
  question: string,
  language: Language,
): Promise<string> {
  const { answer, isShortened } = await engine.call('side.answer', { id, question });
  return isShortened ? `${answer}\n\n${sayIn(language)('side.shortened')}` : answer;
}
