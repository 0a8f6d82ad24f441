import { dropDrafts, getDraft } from '../drafts/draft-store';
import {
  attachmentsOf,
  draftOf,
  sessionKey,
  setAttachments,
  setDraft,
  type Attachment,
} from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import type { Message } from './going-back';

export interface EditedMessage {
  /** Set while the message is being edited. */
  message: Message | undefined;
  setText: (text: string) => void;
  changeImages: (change: (images: Attachment[]) => Attachment[]) => void;
  drop: () => void;
  /** Drops it once `sent` has gone. What was typed since goes to the message box. */
  finish: (sent: string) => void;
}

/** The draft of Edit and resend. A rewind gives a turn's number to another message, so the draft names its `original`. */
export function useEditedMessage(id: string, item: string, original: string): EditedMessage {
  const form = ['edit', item];
  const textKey = sessionKey(id, ...form, 'text');
  const [draft, setEdited] = useDraft<{ original: string; text: string } | null>(textKey, null);
  const drop = (): void => void dropDrafts(sessionKey(id, ...form));

  return {
    message: draft?.original === original ? { text: draft.text, images: attachmentsOf(id, form) } : undefined,
    setText: (text) => setEdited({ original, text }),
    changeImages: (change) => setAttachments(id, change(attachmentsOf(id, form)), form),
    drop,
    finish(sent) {
      const { text = '' } = (getDraft(textKey) ?? {}) as { text?: string };
      const since = text.startsWith(sent) ? text.slice(sent.length) : text;
      setDraft(id, [draftOf(id), since].filter(Boolean).join('\n'));
      drop();
    },
  };
}
