type Items = Iterable<unknown>;
type Callback = (item: unknown, index: number) => unknown;

/**
 * The PDF library is written for Node 24, and fills in only some of what Node 18 and 20 lack. This
 * adds the rest that it uses, and leaves alone whatever the runtime has.
 */
export function addPdfBuiltins(): void {
  const prototype = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;
  addMissing(globalThis, { Iterator: Object.assign(function Iterator(): void {}, { prototype }) });

  addMissing(prototype, {
    toArray(this: Items): unknown[] {
      return [...this];
    },
    filter(this: Items, callback: Callback): Items {
      return [...this].filter(callback).values();
    },
    find(this: Items, callback: Callback): unknown {
      return [...this].find(callback);
    },
    some(this: Items, callback: Callback): boolean {
      return [...this].some(callback);
    },
  });

  addMissing(ArrayBuffer.prototype, {
    transferToFixedLength(this: ArrayBuffer, length = this.byteLength): ArrayBufferLike {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this).subarray(0, length));
      return copy.buffer;
    },
  });
}

function addMissing(target: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) {
    if (!(name in target)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}
