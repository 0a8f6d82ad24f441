import { z } from 'zod';
import { phrase, translate, type Language } from '../../resources/translations';
import { UserError } from '../errors/user-error';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE } from '../files/text-file';
import { command } from '../mirror/protocol';
import { safeName } from '../session/attached-files';
import { readImage } from '../session/images';
import { encodeEvent, HEADER } from '../session/log-format';
import type { Session } from '../session/session';
import { standingEvents } from '../session/standing-events';
import { readChatPage } from './chat-pages';
import type { NativeWindow, Services } from './services';

const formatSchema = z.enum(['markdown', 'html', 'jsonl']);
export type ExportFormat = z.infer<typeof formatSchema>;

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', html: 'html', jsonl: 'jsonl' };

/** An export is made in memory, and a browser's must also fit one message of the mirror. */
const MAX_MEGABYTES = { desktop: 200, browser: 24 };

const inSession = z.object({ id: z.string() });

/** Pinning, archiving, marking as read and exporting. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function filingCommands({ sessions, marks }: Services, native?: NativeWindow) {
  return {
    'session.toggle': command(
      inSession.extend({ mark: z.enum(['pinned', 'archived']) }),
      async ({ id, mark }) => marks.toggle((await sessions.get(id)).id, mark),
    ),

    'session.seen': command(inSession, async ({ id }) =>
      marks.see(id, (await sessions.get(id)).state.updatedAt),
    ),

    /** A desktop window saves the file and gets its path, or nothing if the user cancels. A browser gets the text. */
    'session.export': command(
      inSession.extend({ format: formatSchema, language: z.enum(['en', 'zh']) }),
      async ({ id, format, language }): Promise<{ name: string; text?: string } | null> => {
        const session = await sessions.get(id);
        const name = safeName(`${session.state.title || id}.${EXTENSIONS[format]}`);
        const path = await native?.chooseSavePath(name);
        if (path === null) return null;

        await session.log.catchUp();
        const megabytes = MAX_MEGABYTES[native ? 'desktop' : 'browser'];
        const parts: Buffer[] = [];
        let size = 0;

        for await (const part of format === 'jsonl'
          ? logLines(session)
          : document(session, format, language)) {
          parts.push(Buffer.from(part));
          size += Buffer.byteLength(part);
          if (size > megabytes * MEGABYTE)
            throw new UserError('export.tooLarge', { megabytes, path: session.log.path });
        }

        if (path === undefined) return { name, text: Buffer.concat(parts).toString() };
        await replaceFile(path, Buffer.concat(parts));
        return { name: path };
      },
    ),
  };
}

/** A log of its own, without the rewound turns or the rewinds. */
async function* logLines(session: Session): AsyncIterable<string> {
  yield HEADER;
  for await (const events of standingEvents(session))
    for (const { seq, time, offset: _offset, ...event } of events)
      if (event.type !== 'session.rewound' && event.type !== 'rewind.undone')
        yield encodeEvent(event, seq, time);
}

async function* document(
  session: Session,
  kind: 'markdown' | 'html',
  language: Language,
): AsyncIterable<string> {
  const { FORMATS, noteOf } = await import('./export-formats');
  const format = FORMATS[kind];
  let speaker = '';

  yield format.start(session.state.title || translate(language, phrase('sidebar.untitled')), language);

  for (const page of session.state.pages.keys()) {
    for (const item of await readChatPage(session, page)) {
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
