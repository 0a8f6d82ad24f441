import { createHash } from 'node:crypto';
import { mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../errors/user-error';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../files/private-modes';
import { MEGABYTE } from '../../files/text-file';
import type { Image } from '../../model/protocol';
import type { NewEvent } from '../../session/events';
import { encodeEvent } from '../../session/log-format';
import { fitImage, measureImage, type FittedImage } from '../../workspace/image';
import type { Content } from './items';

const WRITE_EVERY = MEGABYTE / 2;

/** Both agents have shrunk their images to this already. To shrink each by a few pixels more would take seconds. */
const KEPT_SIDE = 2048;
const KEPT_BYTES = 3.5 * MEGABYTE;

/** A log that is written outside the sessions' folder, so that nobody sees it before it is whole. */
export class StagedLog {
  readonly path: string;

  /** `text` comes before the first event, and `seq` is the number of the event before that. */
  constructor(
    folder: string,
    private readonly imageFolder: string,
    private text: string,
    public seq: number,
  ) {
    this.path = join(folder, 'log.jsonl');
  }

  add(event: NewEvent, time: number): void {
    this.text += encodeEvent(event, ++this.seq, time);
  }

  /** Writes what has gathered, if it is enough. After the last write, the log survives a power cut. */
  async write(isLast = false): Promise<void> {
    if (!isLast && this.text.length < WRITE_EVERY) return;

    const file = await open(this.path, 'a', PRIVATE_FILE);
    try {
      await file.appendFile(this.text);
      if (isLast) await file.datasync();
      this.text = '';
    } finally {
      await file.close();
    }
  }

  /** Saves the images beside the log. One that cannot be read leaves a line of text in its place. */
  async store({ text, images: given }: Content): Promise<{ text: string; images?: Image[] }> {
    const images: Image[] = [];
    const lines = [text];

    for (const { name, bytes: original } of given) {
      const fitted = await usable(name, original).catch((error: unknown) =>
        error instanceof UserError ? undefined : Promise.reject(error),
      );
      if (!fitted) {
        lines.push('[An image was here. It could not be imported.]');
        continue;
      }

      const { bytes, extension, mediaType } = fitted;
      const file = `${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.${extension}`;
      await mkdir(this.imageFolder, { recursive: true, mode: PRIVATE_FOLDER });
      await writeFile(join(this.imageFolder, file), bytes, { mode: PRIVATE_FILE });
      images.push({ name: `${name}.${extension}`, file, mediaType, bytes: bytes.length });
    }
    return { text: lines.filter(Boolean).join('\n'), images: images.length > 0 ? images : undefined };
  }
}

async function usable(name: string, bytes: Buffer): Promise<FittedImage> {
  const measured = await measureImage(name, bytes);
  const isKept = Math.max(measured.width, measured.height) <= KEPT_SIDE && bytes.length <= KEPT_BYTES;
  return isKept ? { ...measured, bytes } : fitImage(name, bytes);
}
