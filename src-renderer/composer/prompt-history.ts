import { useState } from 'react';
import { draftOf, setDraft, setTypedDraft } from '../drafts/message-drafts';

const STORAGE_KEY = 'cairn-prompts';
const VERSION = 1;

/** The history shares the browser's quota with the drafts, which matter more. */
const MAX_PROMPTS = 200;
const MAX_CHARACTERS = 500_000;

/** Newest first. It is read each time, since other tabs add to it. */
function loadPrompts(): string[] {
  try {
    const { version, prompts } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') as {
      version?: number;
      prompts: unknown[];
    };
    return version === VERSION ? prompts.filter((prompt) => typeof prompt === 'string') : [];
  } catch {
    return [];
  }
}

/** Gives whether it could be kept. */
export function rememberPrompt(text: string): boolean {
  if (text.trim() === '') return true;
  if (text.length > MAX_CHARACTERS / 2) return false;

  let room = MAX_CHARACTERS;
  const prompts = [...new Set([text, ...loadPrompts()])]
    .slice(0, MAX_PROMPTS)
    .filter((prompt) => (room -= prompt.length) >= 0);

  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ version: VERSION, prompts }));
    return true;
  } catch {
    return false;
  }
}

export interface MessageText {
  /** What the box shows: the draft, or an earlier prompt that stands in front of it. */
  text: string;
  isRecalled: boolean;
  edit: (text: string) => void;
  /** Goes back through the history, or with -1 forward and at last to the draft. Gives whether it moved. */
  recall: (step: 1 | -1) => boolean;
  /** Takes out of the box what it held when this was made, and leaves what has been typed since. */
  clear: () => void;
}

/** The component must be an `observer`. */
export function useMessageText(sessionId: string | null): MessageText {
  const [recalled, setRecalled] = useState<{ prompts: string[]; place: number; over: string }>();
  const draft = draftOf(sessionId);

  // Whatever else puts text in the box, such as a rewind, ends the browsing.
  const browsing = recalled?.over === draft ? recalled : undefined;
  const prompt = browsing?.prompts[browsing.place];

  return {
    text: prompt ?? draft,
    isRecalled: prompt !== undefined,

    // An edited prompt takes the draft's place, and the draft goes into the history or, failing that, after it.
    edit(text) {
      const isDraftSafe = prompt === undefined || rememberPrompt(draft);
      setRecalled(undefined);
      if (isDraftSafe) setTypedDraft(sessionId, text);
      else setDraft(sessionId, `${text}\n\n${draft}`);
    },

    recall(step) {
      const prompts = browsing?.prompts ?? loadPrompts().filter((other) => other !== draft);
      const place = (browsing?.place ?? -1) + step;
      if (place < -1 || place >= prompts.length) return false;

      setRecalled(place === -1 ? undefined : { prompts, place, over: draft });
      return true;
    },

    clear() {
      setRecalled(undefined);
      if (prompt === undefined && draftOf(sessionId).startsWith(draft))
        setTypedDraft(sessionId, draftOf(sessionId).slice(draft.length));
    },
  };
}
