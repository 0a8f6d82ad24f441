import { getDraft, putDraft, type DraftKey } from './draft-store';

/** An image or file that waits in the composer. `data` is base64. */
export interface Attachment {
  id: string;
  name: string;
  mediaType: string;
  data: string;
}

/** `null` is the session that has not had its first message yet. */
export function sessionKey(id: string | null, ...form: string[]): DraftKey {
  return ['session', id ?? '', ...form];
}

/** The text in a session's message box. */
export function draftOf(id: string | null): string {
  const text = getDraft(sessionKey(id, 'message'));
  return typeof text === 'string' ? text : '';
}

/** What a text runs in the terminal, if it is a `!command`. `![` starts an image, `!!` is left to messages, and so is a quote. */
export function commandIn(text: string): string | undefined {
  return /^![^![]/.test(text) && !text.includes('\n> ') ? text.slice(1).trim() || undefined : undefined;
}

/** For text that the user has not typed here, such as a quote or a rewound message. It never becomes a `!command`. */
export function setDraft(id: string | null, text: string): void {
  setTypedDraft(id, commandIn(text) ? ` ${text}` : text);
}

export function setTypedDraft(id: string | null, text: string): void {
  putDraft(sessionKey(id, 'message'), text || undefined);
}

/** Those of the message box, or with `form` those of another of the session's forms. */
export function attachmentsOf(id: string | null, form: string[] = []): Attachment[] {
  const attachments = getDraft(sessionKey(id, ...form, 'attachments'));
  return Array.isArray(attachments) ? attachments : [];
}

export function setAttachments(id: string | null, attachments: Attachment[], form: string[] = []): void {
  putDraft(sessionKey(id, ...form, 'attachments'), attachments.length > 0 ? attachments : undefined, 'large');
}
