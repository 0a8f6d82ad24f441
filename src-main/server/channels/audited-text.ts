/** What a content audit usually objects to: email addresses, and the long numbers of phones, cards and identity papers. */
const EMAIL = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[a-z]{2,24}/gi;
const LONG_NUMBER = /(?<![\w.])(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ()-]{0,2}\d){8,18}X?(?!\w)/g;

/** Enough to find a few refused lines in a full message, and few enough not to flood the chat. */
const MAX_SENDS = 24;

export type Sent = 'sent' | 'audited' | 'lost';

/**
 * Sends what is left of a text that the audit has refused: first without addresses and numbers, then half by half, down
 * to single lines. `mark` stands for each thing that is left out. Nothing is disguised to get it past the audit.
 * Says whether the chat can still be reached.
 */
export async function sendWhatPasses(
  refused: string,
  mark: string,
  send: (text: string) => Promise<Sent>,
): Promise<boolean> {
  const masked = refused.replace(EMAIL, mark).replace(LONG_NUMBER, mark);
  const waiting = masked === refused ? halvesOf(refused) : [masked];
  let gap = '';

  for (let count = 0; count < MAX_SENDS; count++) {
    const text = waiting.shift();
    if (text === undefined) break;

    const sent = await send(gap + text);
    if (sent === 'lost') return false;

    const halves = sent === 'audited' ? halvesOf(text) : [];
    waiting.unshift(...halves);
    if (halves.length === 0) gap = sent === 'sent' ? '' : `${mark}\n`;
  }
  return true;
}

/** A single line has none. */
function halvesOf(text: string): string[] {
  const lines = text.trimEnd().split(/(?<=\n)(?=[^\S\n]*\S)/);
  const middle = Math.ceil(lines.length / 2);
  return lines.length > 1 ? [lines.slice(0, middle).join(''), lines.slice(middle).join('')] : [];
}
