import { z } from 'zod';
import { UserError } from '../errors/user-error';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE } from '../files/text-file';
import { command } from '../mirror/protocol';
import { safeName } from '../session/attached-files';
import { exportOf, formatSchema, type ExportFormat } from './export-session';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', html: 'html', jsonl: 'jsonl' };

/** An export is made in memory, and a browser's must also fit one message of the mirror. */
const MAX_MEGABYTES = { desktop: 200, browser: 24 };

const inSession = z.object({ id: z.string() });

/** Pinning, archiving, marking as read and exporting. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function filingCommands(services: Services, native?: NativeWindow) {
  const { sessions, marks } = services;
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

        const megabytes = MAX_MEGABYTES[native ? 'desktop' : 'browser'];
        const parts: Buffer[] = [];
        let size = 0;

        for await (const part of exportOf(services, session, format, language)) {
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
