import { observable, runInAction } from 'mobx';
import { engine } from '../app/connection';

/** By session, the answer that is being looked at in place of the conversation's own. Looking changes nothing. */
export const shownAnswers = observable.map<string, { turn: number; answer: number }>({}, { deep: false });

export function showAnswer(id: string, shown: { turn: number; answer: number } | undefined): void {
  runInAction(() => (shown ? shownAnswers.set(id, shown) : shownAnswers.delete(id)));
}

/** A message follows the answer that is on screen. The engine refuses if that would change files unseen. */
export async function goOnWithShown(id: string): Promise<void> {
  const shown = shownAnswers.get(id);
  if (!shown) return;

  await engine.call('answer.choose', { id, ...shown });
  showAnswer(id, undefined);
}
