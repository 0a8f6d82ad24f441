import instructions from '../../../resources/prompts/summarise.md?raw';
import { phrase } from '../../../resources/translations';
import { clipTokens } from '../../agent/compaction-plan';
import { transcriptOf } from '../../agent/transcript';
import { estimateText } from '../../model/estimate';
import { ModelError } from '../../model/model-error';
import type { RemoteModel } from '../../model/remote-model';
import type { Entry } from '../../session/compaction';
import { askAside } from '../routing';
import type { Turn } from '../../agent/turn';

/** The share of the summariser's own window that the transcript may take. */
const INPUT_SHARE = 0.5;
const MAX_INPUT_TOKENS = 100_000;

/** A model that declines says so in a sentence or two. */
const REFUSAL =
  /^\W*(I(['’]m| am) (sorry|unable)|sorry|I (can(no|['’])t|won['’]t)|抱歉|对不起|我(无法|不能))[^]{0,300}$/i;

export interface SummaryWanted {
  older: Entry[];
  /** How long it may be. */
  tokens: number;
  focus?: string;
}

/** Asks for notes on some messages. It throws unless they are fit to take the messages' place. */
export async function summarise(
  turn: Turn,
  models: RemoteModel[],
  { older, tokens, focus }: SummaryWanted,
): Promise<string> {
  const windows = await Promise.all(
    models.map(async (model) => (await model.contextWindow()) ?? turn.window ?? Infinity),
  );
  const shared =
    models[0]?.name === turn.session.state.lastStep?.model ? (turn.window ?? Infinity) : Infinity;
  const room = Math.min(Math.min(shared, ...windows) * INPUT_SHARE, MAX_INPUT_TOKENS);

  const ask = (input: number): Promise<string> => {
    const earlier = clipTokens(turn.conversation.summary, input / 3);
    const transcript = transcriptOf(
      older.filter(({ origin }) => origin !== 'recap'),
      input - estimateText(earlier),
    );
    const text = [
      earlier && `<earlier-notes>\n${earlier}\n</earlier-notes>`,
      `<transcript>\n${transcript}\n</transcript>`,
      focus && `The user asks you to concentrate on this: ${clipTokens(focus, input / 10)}`,
      `Summarise the conversation in at most ${Math.round(tokens / 2)} words.`,
    ];
    const aside = { label: phrase('aside.summary'), system: instructions.trim() };
    return askAside(turn, models, { ...aside, text: text.filter(Boolean).join('\n\n') });
  };

  const answer = await ask(room).catch((error: unknown) =>
    error instanceof ModelError && error.kind === 'overflow' ? ask(room / 4) : Promise.reject(error),
  );
  const summary = answer.trim();

  if (!/[\p{L}\p{N}]{2}/u.test(summary) || REFUSAL.test(summary))
    throw new Error('the summary was empty or a refusal');
  if (estimateText(summary) >= estimateText(transcriptOf(older, Infinity)))
    throw new Error('the summary was no shorter');
  return clipTokens(summary, tokens);
}
