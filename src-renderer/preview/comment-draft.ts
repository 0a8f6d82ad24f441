import { getDraft, putDraft, type DraftKey } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';
import type { MessageOf } from './page-messages';

/** The element that the user is commenting on. All but `page` is the page's word. */
export interface Picked extends MessageOf<'picked'> {
  page: string;
  at: string;
  /** A PNG, as a data URL. */
  picture?: string;
}

export function commentKey(id: string, part: 'text' | 'element'): DraftKey {
  return sessionKey(id, 'preview', part);
}

export function pickedIn(id: string): Picked | undefined {
  const picked = getDraft(commentKey(id, 'element')) as Picked | undefined;
  return typeof picked?.selector === 'string' ? picked : undefined;
}

export function putPicked(id: string, picked: Picked | undefined): void {
  putDraft(commentKey(id, 'element'), picked, 'large');
}

/** The picture comes later than its element. One that cannot be read would have the whole comment refused. */
export async function putPicture(id: string, { selector, picture }: MessageOf<'picture'>): Promise<void> {
  const isReadable = await Object.assign(new Image(), { src: picture })
    .decode()
    .then(
      () => true,
      () => false,
    );

  const picked = pickedIn(id);
  if (isReadable && picked?.selector === selector) putPicked(id, { ...picked, picture });
}
