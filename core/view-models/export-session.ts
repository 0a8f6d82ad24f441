import { z } from 'zod';
import { phrase, translate, type Language } from '../../resources/translations';
import { splitAttached } from '../../resources/translations/attached-text';
import { AGENT_NAMES } from '../../resources/translations/import';
import type { Services } from '../agent/services';
import { knownKeys } from '../model/providers';
import { maskTokens } from '../permissions/mask-secrets';
import { comparisonAt, keptIn } from '../session/comparisons';
import { readImage } from '../session/images';
import { encodeEvent, HEADER } from '../session/log-format';
import type { Session } from '../session/session';
import { standingEvents } from '../session/standing-events';
import { emptySummary, foldSummary } from '../session/turn-summary';
import { readChatPage } from './chat-pages';

export const formatSchema = z.enum(['markdown', 'html', 'jsonl']);
export type ExportFormat = z.infer<typeof formatSchema>;

type Mask = <Value>(value: Value) => Value;

/** A session as a file, piece by piece. A file gets passed on, so secrets and tokens in it are masked. */
export async function* exportOf(
  services: Services,
  session: Session,
  format: ExportFormat,
  language: Language,
): AsyncIterable<string> {
  await session.log.catchUp();
  const keys = await knownKeys((await services.loadConfig(null)).config, services);
  const mask: Mask = (value) =>
    JSON.parse(JSON.stringify(value), (name, each: unknown) =>
      // A vendor checks its signatures, and base64 can look like a token.
      typeof each === 'string' && !/signature|encrypted/i.test(name) ? maskTokens(each, keys) : each,
    ) as typeof value;

  yield* format === 'jsonl' ? logLines(session, mask) : document(services, session, format, language, mask);
}

/** A log of its own, without the rewound turns or the rewinds. */
async function* logLines(session: Session, mask: Mask): AsyncIterable<string> {
  yield HEADER;
  for await (const events of standingEvents(session))
    for (const { seq, time, offset: _offset, ...event } of events)
      if (event.type !== 'session.rewound' && event.type !== 'rewind.undone')
        yield encodeEvent(mask(event), seq, time);
}

async function* document(
  services: Services,
  session: Session,
  kind: 'markdown' | 'html',
  language: Language,
  mask: Mask,
): AsyncIterable<string> {
  const { FORMATS, noteOf } = await import('./export-formats');
  const { ReplyHtml } = await import('../features/replies');
  const format = FORMATS[kind];
  const replies = new ReplyHtml(services, session, translate(language, phrase('diagram.source')));
  let speaker = '';
  let agent = 'Cairn';

  yield format.start(mask(session.state.title) || translate(language, phrase('sidebar.untitled')), language);

  for (const page of session.state.pages.keys()) {
    for (const item of mask(await readChatPage(session, page))) {
      if (item.kind === 'user' && item.turn)
        agent = item.importedFrom ? AGENT_NAMES[item.importedFrom] : 'Cairn';
      const name = item.kind === 'user' ? translate(language, phrase('export.you')) : agent;
      if (name !== speaker) yield format.speaker((speaker = name));

      const note = noteOf(item, language);
      if (note) yield format.note(...note);
      if (item.kind === 'reply' && item.text.trim()) yield await format.answer(item.text, replies);
      if (item.kind === 'comparison')
        for (const { model, text } of mask(await otherAnswers(services, session, item.turn))) {
          yield format.note('', model);
          yield await format.answer(text, replies);
        }
      if (item.kind !== 'user') continue;

      const { text, files } = splitAttached(item.text);
      if (text.trim()) yield format.userText(text);
      for (const file of files) yield format.note('', file.name);
      for (const image of item.images) yield format.image(image, await readImage(session, image));
    }
  }
  yield await format.end(replies);
}

/** What the attempts of a comparison answered. The one that was kept follows in the chat itself. */
async function otherAnswers(
  { sessions }: Services,
  { state }: Session,
  turn: number,
): Promise<{ model: string; text: string }[]> {
  const comparison = comparisonAt(state, turn);
  if (!comparison) return [];

  const others = comparison.attempts.filter(({ session }) => session !== keptIn(state, comparison)?.attempt);
  return Promise.all(
    others.map(async ({ session, model }) => {
      const summary = emptySummary(session);
      // A log that was exported by itself has no attempts beside it.
      const attempt = await sessions.get(session).catch(() => undefined);
      for await (const events of attempt ? standingEvents(attempt) : [])
        for (const event of events) if (event.seq > comparison.from) foldSummary(summary, event);
      return { model, text: summary.lastWords };
    }),
  );
}
