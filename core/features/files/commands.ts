import { basename } from 'node:path';
import { z } from 'zod';
import type { FileOpener } from '../../agent/feature';
import { UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { command } from '../../mirror/protocol';
import { addressSchema, locate, type FileServices } from './locate';
import { pastSource, withFile, type Source } from './source';

/** A download crosses the mirror as one message. */
const MAX_DOWNLOAD_MB = 16;

const MAX_RANGE_BYTES = MEGABYTE;

/** An earlier version is put together whole, so one copy serves the ranges that follow each other. */
const PAST_KEPT_MS = 5000;

const rangeSchema = addressSchema.extend({
  turn: z.int().min(1).optional(),
  stamp: z.string(),
  start: z.int().min(0),
  length: z.int().min(0).max(MAX_RANGE_BYTES),
});

const editSchema = addressSchema.extend({ text: z.string() });

const formSchema = z.object({
  encoding: z.string(),
  hasBom: z.boolean(),
  lineEnding: z.enum(['\n', '\r\n', '\r']),
});

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function fileCommands(services: FileServices, opener: FileOpener | undefined) {
  let kept: { key: string; source: Promise<Source>; timer: NodeJS.Timeout } | undefined;

  const desktop = (): FileOpener => {
    if (!opener) throw new UserError('open.desktopOnly');
    return opener;
  };

  const realFile = async (address: z.infer<typeof addressSchema>): Promise<string> => {
    const file = await locate(services, address);
    return withFile(file, async () => file.path);
  };

  return {
    'file.open': command(addressSchema, async (file) => desktop().openFile(await realFile(file))),

    'file.edit': command(addressSchema.extend({ line: z.int().min(1).default(1) }), async (file) =>
      desktop().openInEditor(await realFile(file), file.line),
    ),

    /** `data` is base64. */
    'file.download': command(addressSchema, async (address) => {
      const file = await locate(services, address);

      return withFile(file, async ({ size, read }) => {
        if (size > MAX_DOWNLOAD_MB * MEGABYTE)
          throw new UserError('open.tooLarge', { path: file.path, limit: MAX_DOWNLOAD_MB });
        return { name: basename(file.path), data: (await read(0, size)).toString('base64') };
      });
    }),

    /** Some bytes as base64, of the version that the `file` view gave this stamp. */
    'file.range': command(rangeSchema, async ({ turn, stamp, start, length, ...address }) => {
      const file = await locate(services, address);
      const take = async (source: Source): Promise<string> => {
        if (source.stamp !== stamp) throw new UserError('viewer.changing');
        return (await source.read(start, length)).toString('base64');
      };
      if (!turn) return withFile(file, take);

      const key = [address.id, file.path, stamp].join('\0');
      const source = kept?.key === key ? kept.source : pastSource(services, file, turn);
      clearTimeout(kept?.timer);
      kept = { key, source, timer: setTimeout(() => (kept = undefined), PAST_KEPT_MS).unref() };
      return take(await source);
    }),

    /** Gives the new basis. */
    'file.save': command(editSchema.extend({ basis: z.string() }), async ({ basis, text, ...address }) =>
      (await import('./save')).saveText(services, await locate(services, address), basis, text),
    ),

    /** Gives the copy's name. */
    'file.saveCopy': command(
      editSchema.extend({ form: formSchema.optional() }),
      async ({ text, form, ...address }) =>
        (await import('./save')).saveCopy(services, await locate(services, address), text, form),
    ),
  };
}
