const MAX_LINES = 2000;

/** No model gets more than this. A larger limit is a program's, to which lines cost nothing. */
const MAX_MODEL_BYTES = 1_000_000;

/** The start says what ran and the end says how it went, so the end gets more room. The rest is for notes. */
const SHARES = { head: 0.28, errors: 0.1, tail: 0.58 };

/** Room for saying what was left out and where it is. */
const NOTE_BYTES = 400;

const ERROR_LINE = /^.{0,200}?(\b(error|fail(ed|ure)?|fatal|panic|exception|traceback)\b|错误|失败|✗|✖).*/gim;
const ERROR_LINE_BYTES = 300;

/** Searching costs several times what passing text through does, so a flood is searched only this far. */
const MAX_SEARCHED = 8_000_000;

/** Collects any amount of text in bounded memory, keeping its head, its tail and the first error lines between them. */
export class BoundedText {
  private readonly room: number;
  private readonly lines: number;
  private head = '';
  private tail = '';
  private errors: string[] = [];
  private errorBytes = 0;
  private dropped = 0;

  /** `limit` is in bytes. */
  constructor(limit: number) {
    this.room = Math.max(limit - NOTE_BYTES, limit / 2);
    this.lines = limit > MAX_MODEL_BYTES ? Infinity : MAX_LINES;
  }

  get isCut(): boolean {
    return this.head !== '' || !fits(this.tail, this.room, this.lines - 10);
  }

  add(text: string): void {
    this.tail += text;
    if (this.tail.length > 2 * this.room) this.shed();
  }

  toString(): string {
    if (!this.isCut) return this.tail.toWellFormed();
    this.shed();

    const among =
      this.errors.length > 0 ? `, among them:]\n${this.errors.join('\n')}\n[End of what was left out.` : '';
    return `${this.head}\n[${this.dropped} characters left out${among}]\n${this.tail}`.toWellFormed();
  }

  private shed(): void {
    if (this.head === '') {
      this.head = endOf(this.tail, 'start', this.room * SHARES.head, this.lines * SHARES.head);
      this.tail = this.tail.slice(this.head.length);
    }

    const tail = endOf(this.tail, 'end', this.room * SHARES.tail, this.lines * SHARES.tail);
    const middle = this.tail.slice(0, this.tail.length - tail.length);
    this.dropped += middle.length;
    this.tail = tail;

    for (const [line] of this.hasRoomForErrors() && this.dropped - middle.length < MAX_SEARCHED
      ? middle.matchAll(ERROR_LINE)
      : []) {
      const kept = clipBytes(line, Math.min(ERROR_LINE_BYTES, this.room * SHARES.errors));
      this.errorBytes += Buffer.byteLength(kept) + 1;
      if (!this.hasRoomForErrors()) break;
      this.errors.push(kept);
    }
  }

  private hasRoomForErrors(): boolean {
    return (
      this.errorBytes <= this.room * SHARES.errors + 1 && this.errors.length < this.lines * SHARES.errors
    );
  }
}

/** Whether a text may go to the model as it is. */
export function fits(text: string, bytes: number, lines = MAX_LINES + 10): boolean {
  if (text.length > bytes || Buffer.byteLength(text) > bytes) return false;
  return text.length <= lines || text.split('\n', lines + 1).length <= lines;
}

/** As much of one end of a text as fits, cut at a line's end where one is near. */
function endOf(text: string, side: 'start' | 'end', bytes: number, lines: number): string {
  const take = (length: number): string => (side === 'start' ? text.slice(0, length) : text.slice(-length));
  let part = take(Math.floor(bytes));
  while (Buffer.byteLength(part) > bytes) part = take(Math.floor(part.length * 0.9));
  if (part.length === text.length && fits(part, bytes, lines)) return part;

  const rows = part.split('\n');
  const whole = (side === 'start' ? rows.slice(0, -1).slice(0, lines) : rows.slice(1).slice(-lines)).join(
    '\n',
  );
  return rows.length > lines || whole.length > part.length / 2 ? whole || part.slice(0, 1) : part;
}

/** Shortens text to one stated length, never in the middle of a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function oneLine(text: string | null | undefined): string {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

export function clipBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;

  const start = Buffer.from(text.slice(0, bytes)).subarray(0, Math.max(0, bytes - 3));
  return `${start.toString().replace(/\uFFFD+$/, '')}…`;
}
