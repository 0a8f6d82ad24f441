import { createHash, type Hash } from 'node:crypto';

export interface EncodedBody {
  /** What `JSON.stringify` gives, as UTF-8. The next `encode` writes over it. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Enough to tell whether a rebuilt body is the one that was sent. */
  digest: string;
}

/** A point in the JSON: how far it has got, and the hash up to there. */
interface Mark {
  end: number;
  hash: Hash;
}

/** Requests differ from the one before in their last few messages. One that differs earlier is encoded whole. */
const KEPT_MARKS = 16;

const FIRST_BYTES = 64 * 1024;

/**
 * Turns request bodies into JSON. Requests only grow, so it encodes and hashes just the messages that the last body
 * did not have, and a step late in a long turn costs little more than an early one.
 */
export class BodyEncoder {
  private buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  private end = 0;
  private hash = createHash('sha256');

  private opening = '';
  /** Frozen, so that the bytes that are kept for them stay true. */
  private readonly items: unknown[] = [];
  /** By how many items come before it. */
  private readonly marks = new Map<number, Mark>();

  /** `listKey` names the body's list of messages. Each message that it encodes is frozen, with all that it holds. */
  encode(body: object, listKey: string): EncodedBody {
    const entries = Object.entries(body);
    const place = entries.findIndex(([key]) => key === listKey);
    const items = entries[place]?.[1] as unknown[];

    const opening = JSON.stringify({ ...Object.fromEntries(entries.slice(0, place)), [listKey]: [] }).slice(
      0,
      -2,
    );
    const rest = JSON.stringify(Object.fromEntries(entries.slice(place + 1))).slice(1);

    this.items.length = this.rewindFor(opening, items);
    for (let count = this.items.length; count < items.length; count++) {
      this.items.push(deepFreeze(items[count]));
      this.write((count > 0 ? ',' : '') + JSON.stringify(items[count]));
      if (items.length - count <= KEPT_MARKS)
        this.marks.set(count + 1, { end: this.end, hash: this.hash.copy() });
    }
    this.write(rest === '}' ? ']}' : `],${rest}`);

    this.opening = opening;
    return { bytes: this.buffer.subarray(0, this.end), digest: this.hash.digest('hex').slice(0, 16) };
  }

  /** Goes back to the end of what this body shares with the last, and gives the number of items in that. */
  private rewindFor(opening: string, items: unknown[]): number {
    let shared = 0;
    if (opening === this.opening)
      while (shared < items.length && isSame(items[shared], this.items[shared])) shared++;

    const mark = this.marks.get(shared);
    for (const count of this.marks.keys())
      if (!mark || count > shared || count < shared - KEPT_MARKS) this.marks.delete(count);

    this.end = mark?.end ?? 0;
    this.hash = mark?.hash.copy() ?? createHash('sha256');
    if (!mark) this.write(opening);
    return mark ? shared : 0;
  }

  private write(text: string): void {
    const needed = this.end + Buffer.byteLength(text);
    if (needed > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(needed * 2);
      this.buffer.copy(larger, 0, 0, this.end);
      this.buffer = larger;
    }

    this.buffer.write(text, this.end);
    this.hash.update(this.buffer.subarray(this.end, needed));
    this.end = needed;
  }
}

function deepFreeze(value: unknown): unknown {
  if (typeof value === 'object' && value) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/** Whether two values have the same JSON, which `isDeepStrictEqual` is slower to say and says without regard to order. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b))
    return false;

  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return (
    keys.length === others.length &&
    keys.every(
      (key, index) => key === others[index] && isSame(a[key as keyof object], b[key as keyof object]),
    )
  );
}
