import { z } from 'zod';
import { phrase, translate, type Language } from '../../resources/translations';
import type { SettingsSources } from '../agent/workspace-settings';
import { knownKeys } from '../model/providers';
import { maskTokens } from '../permissions/mask-secrets';
import { readImage } from '../session/images';
import { encodeEvent, HEADER } from '../session/log-format';
import type { Session } from '../session/session';
import { standingEvents } from '../session/standing-events';
import { readChatPage } from './chat-pages';

export const formatSchema = z.enum(['markdown', 'html', 'jsonl']);
export type ExportFormat = z.infer<typeof formatSchema>;

type Mask = <Value>(value: Value) => Value;

/** A session as a file, piece by piece. A file gets passed on, so secrets and tokens in it are masked. */
export async function* exportOf(
  sources: SettingsSources,
  session: Session,
  format: ExportFormat,
  language: Language,
): AsyncIterable<string> {
  await session.log.catchUp();
  const keys = await knownKeys((await sources.loadConfig(null)).config, sources);
  const mask: Mask = (value) =>
    JSON.parse(JSON.stringify(value), (name, each: unknown) =>
      // A vendor checks its signatures, and base64 can look like a token.
      typeof each === 'string' && !/signature|encrypted/i.test(name) ? maskTokens(each, keys) : each,
    ) as typeof value;

  yield* format === 'jsonl' ? logLines(session, mask) : document(session, format, language, mask);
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
  session: Session,
  kind: 'markdown' | 'html',
  language: Language,
  mask: Mask,
): AsyncIterable<string> {
  const { FORMATS, noteOf } = await import('./export-formats');
  const format = FORMATS[kind];
  let speaker = '';

  yield format.start(mask(session.state.title) || translate(language, phrase('sidebar.untitled')), language);

  for (const page of session.state.pages.keys()) {
    for (const item of mask(await readChatPage(session, page))) {
      const name = item.kind === 'user' ? translate(language, phrase('export.you')) : 'Cairn';
      if (name !== speaker) yield format.speaker((speaker = name));

      const note = noteOf(item, language);
      if (note) yield format.note(...note);
      if (item.kind === 'reply' && item.text.trim()) yield format.answer(item.text);
      if (item.kind !== 'user') continue;

      if (item.text.trim()) yield format.userText(item.text);
      for (const image of item.images) yield format.image(image, await readImage(session, image));
    }
  }
  yield format.end;
}
