import { dirname } from 'node:path';
import { z } from 'zod';
import type { FileOpener } from '../../agent/feature';
import { unlessMissing, UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { isInside } from '../../files/real-path';
import { withServices, type View } from '../../mirror/protocol';
import { fileCommands } from './commands';
import { diskView, type DiskState } from './disk-view';
import { readDocumentText, type DocumentText } from './document-text';
import { addressSchema, locate, treeName, type FileServices, type Located } from './locate';
import { pastSource, withFile, type Source } from './source';
import { readPart, type TextPart } from './text-parts';
import { listFolder, marksView, type Listing } from './tree';

/** The key of these views is this, as JSON. With a turn, they show the file as it was after that. */
const keySchema = addressSchema.extend({
  turn: z.int().min(1).optional(),
  part: z.int().min(0).optional(),
  line: z.int().min(1).optional(),
});

export type FileFacts = { name: string } & (
  | ({ kind: 'file' } & Omit<Source, 'read'>)
  | { kind: 'folder' | 'missing' }
);

/** A binary file has no part. */
export type TextState = DiskState<{ part: TextPart | null }>;

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function filesSurface(services: FileServices, opener?: FileOpener) {
  return {
    views: withServices(services, {
      tree: treeView,
      treeMarks: marksView,
      file: fileView,
      fileText: textView,
      documentText: documentView,
    }),
    commands: fileCommands(services, opener),
  };
}

async function treeView(services: FileServices, key: string): Promise<View<DiskState<Listing>>> {
  const address = addressSchema.parse(JSON.parse(key));
  const { path } = await locate(services, address);

  return diskView(path, path, async () => {
    // It may have become a link since.
    const now = await locate(services, address);
    if (!isInside(now.folder, now.path)) throw new UserError('open.outside', { path: address.path });
    return listFolder(now.path);
  });
}

function fileView(services: FileServices, key: string): Promise<View<DiskState<FileFacts>>> {
  return follow(services, key, async (file, { turn }) => {
    const name = treeName(file.folder, file.path);
    const stats = turn ? undefined : await unlessMissing(fs.promises.stat(file.path));
    if (!turn && (!stats || stats.isDirectory())) return { name, kind: stats ? 'folder' : 'missing' };

    return withSource(services, file, turn, async ({ size, stamp, nearest }) => ({
      name,
      kind: 'file' as const,
      size,
      stamp,
      nearest,
    }));
  });
}

function textView(services: FileServices, key: string): Promise<View<TextState>> {
  return follow(services, key, (file, { turn, ...wanted }) =>
    withSource(services, file, turn, async (source) => ({ part: await readPart(source, file.path, wanted) })),
  );
}

function documentView(services: FileServices, key: string): Promise<View<DiskState<DocumentText>>> {
  return follow(services, key, (file, { turn }) =>
    withSource(services, file, turn, (source) => readDocumentText(source, file.path)),
  );
}

async function follow<Value>(
  services: FileServices,
  key: string,
  read: (file: Located, wanted: z.infer<typeof keySchema>) => Promise<Value>,
): Promise<View<DiskState<Value>>> {
  const wanted = keySchema.parse(JSON.parse(key));
  const { path } = await locate(services, wanted);
  return diskView(path, dirname(path), async () => read(await locate(services, wanted), wanted));
}

async function withSource<T>(
  services: FileServices,
  file: Located,
  turn: number | undefined,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  return turn ? work(await pastSource(services, file, turn)) : withFile(file, work);
}
