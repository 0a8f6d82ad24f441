/** A number for each of a repository's hashes. A `Map` of their texts takes much more memory, and a store may hold millions. */
export class HashTable {
  size = 0;
  /** The bytes in a hash, which all of one repository share. */
  private width = 0;
  /** The hashes' bytes and their numbers, in the order of arrival. */
  private hashes = Buffer.alloc(0);
  private values = new Float64Array(0);
  /** Each is a position in that order plus one, or zero while it is free. At least half stay free. */
  private slots = new Uint32Array(0);

  get(hash: string): number | undefined {
    if (this.size === 0 || hash.length !== this.width * 2) return undefined;
    const place = this.slots[this.slotOf(Buffer.from(hash, 'hex'))];
    return place ? this.values[place - 1] : undefined;
  }

  has(hash: string): boolean {
    return this.get(hash) !== undefined;
  }

  set(hash: string, value = 0): void {
    const bytes = Buffer.from(hash, 'hex');
    this.width ||= bytes.length;
    if (this.size === this.values.length) this.grow();

    const place = (this.slots[this.slotOf(bytes)] ||= ++this.size);
    this.hashes.set(bytes, (place - 1) * this.width);
    this.values[place - 1] = value;
  }

  *keys(): Iterable<string> {
    for (let at = 0; at < this.size; at++)
      yield this.hashes.toString('hex', at * this.width, (at + 1) * this.width);
  }

  /** The slot that holds this hash, or else the free one that would. */
  private slotOf(bytes: Buffer): number {
    const { slots, hashes, width } = this;
    for (let slot = bytes.readUInt32LE() % slots.length; ; slot = (slot + 1) % slots.length) {
      const place = slots[slot];
      if (!place || bytes.compare(hashes, (place - 1) * width, place * width) === 0) return slot;
    }
  }

  private grow(): void {
    const { hashes, values, width } = this;
    const capacity = Math.max(16, this.size * 2);
    this.hashes = Buffer.concat([hashes], capacity * width);
    this.values = new Float64Array(capacity);
    this.values.set(values);
    this.slots = new Uint32Array(capacity * 2);
    for (let at = 0; at < this.size; at++)
      this.slots[this.slotOf(hashes.subarray(at * width, (at + 1) * width))] = at + 1;
  }
}
