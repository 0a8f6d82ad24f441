/** What one call may hand to the model, in characters. */
export const MAX_OUTPUT = 50_000;

/** The start says what ran and the end says how it went, so the end gets more room. */
const HEAD = 15_000;
const TAIL = MAX_OUTPUT - HEAD - 2000;

/** The most that `BoundedText` keeps whole. What remains of `MAX_OUTPUT` is room for notes. */
export const MAX_WHOLE = HEAD + TAIL;

/** Collects any amount of text in bounded memory, keeping its head and its tail. */
export class BoundedText {
  private head = '';
  private tail = '';
  private total = 0;

  get isCut(): boolean {
    return this.total > MAX_WHOLE;
  }

  add(text: string): void {
    const room = HEAD - this.head.length;
    this.total += text.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-TAIL);
  }

  toString(): string {
    const dropped = this.total - this.head.length - this.tail.length;
    const gap = dropped > 0 ? `\n[${dropped} characters left out]\n` : '';
    return (this.head + gap + this.tail).toWellFormed();
  }
}

export function boundOutput(text: string): string {
  if (text.length <= MAX_OUTPUT) return text;

  const bounded = new BoundedText();
  bounded.add(text);
  return bounded.toString();
}

/** Shortens text to one stated length, never in the middle of a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
