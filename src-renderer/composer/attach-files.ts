import { useEffect } from 'react';
import { attempt, focusComposer, showToast } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { attachmentsOf, draftOf, setAttachments, setDraft, type Attachment } from '../drafts/message-drafts';
import { readImage, toBase64 } from './read-image';

/** The engine's limits for one message. */
const MAX_IMAGES = 10;
const MAX_FILES = 10;
const MAX_MEGABYTES = 20;

export const ANY_FILE = 'application/octet-stream';

export interface Place {
  id: string | null;
  folder: string | null;
}

export function isImage({ mediaType }: Attachment): boolean {
  return mediaType.startsWith('image/');
}

/** Attachments as a message carries them. */
export function uploadsOf(
  attached: Attachment[],
): Record<'images' | 'files', { name: string; data: string }[]> {
  const uploads = (areImages: boolean): { name: string; data: string }[] =>
    attached.filter((each) => isImage(each) === areImages).map(({ name, data }) => ({ name, data }));
  return { images: uploads(true), files: uploads(false) };
}

/** An image is shown to the model, a file of the folder is mentioned, and any other file goes with the message. */
export function attach(place: Place, files: File[]): void {
  const add = async (): Promise<void> => {
    const others: File[] = [];
    for (const file of files) {
      const image = await readImage(file);
      if (image) addImage(place, image);
      else others.push(file);
    }
    if (others.length === 0) return;

    const mentions = await engine.call('files.locate', {
      ...place,
      files: others.map(({ name, size, lastModified }) => ({ name, size, modified: lastModified })),
    });
    for (const [index, file] of others.entries()) {
      const mention = mentions[index];
      const draft = draftOf(place.id);
      if (mention) setDraft(place.id, `${draft}${/\S$/.test(draft) ? ' ' : ''}${mention} `);
      else await addFile(place, file);
    }
  };
  attempt(add().then(focusComposer));
}

/** Takes files that are dropped anywhere on the window, where a browser would otherwise leave the page to show them. */
export function useDroppedFiles({ id, folder }: Place, isOff = false): void {
  useEffect(() => {
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop' && !isOff) attach({ id, folder }, [...event.dataTransfer.files]);
    };

    const ended = new AbortController();
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, take, { signal: ended.signal });
    return () => ended.abort();
  }, [id, folder, isOff]);
}

function attachedAt({ id }: Place): Attachment[] {
  return attachmentsOf(id);
}

function addImage(place: Place, image: Attachment): void {
  if (attachedAt(place).filter(isImage).length < MAX_IMAGES)
    setAttachments(place.id, [...attachedAt(place), image]);
  else showToast({ text: t('image.tooMany', { count: MAX_IMAGES }), isError: true });
}

async function addFile(place: Place, file: File): Promise<void> {
  const files = attachedAt(place).filter((each) => !isImage(each));
  const bytes = files.reduce((sum, { data }) => sum + (data.length * 3) / 4, file.size);
  if (files.length >= MAX_FILES || bytes > MAX_MEGABYTES * 1024 * 1024)
    return showToast({
      text: t('attach.tooMuch', { count: MAX_FILES, megabytes: MAX_MEGABYTES }),
      isError: true,
    });

  const data = await toBase64(file).catch(() => undefined);
  if (data === undefined)
    return showToast({ text: t('attach.unreadable', { name: file.name }), isError: true });

  const attachment = {
    id: `${Date.now()}-${Math.random()}`,
    name: file.name.slice(-200),
    mediaType: ANY_FILE,
    data,
  };
  setAttachments(place.id, [...attachedAt(place), attachment]);
}
