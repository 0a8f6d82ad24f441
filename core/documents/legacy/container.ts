/** No sector has this number or a higher one, which end a chain. */
const LAST_SECTOR = 0xfffffffa;
const SMALL_SECTOR = 64;
const ENTRY_BYTES = 128;

/**
 * A stream of an old Office file, as views of the file's own bytes, so that a change to one changes the file.
 * A damaged file throws a `RangeError`, or gives short streams.
 */
export function streamOf(file: Buffer, name: string): Buffer[] {
  const size = 2 ** file.readUInt16LE(30);
  const sector = (number: number): Buffer => file.subarray((number + 1) * size, (number + 2) * size);
  const most = file.length / SMALL_SECTOR;

  const tableSectors = numbersIn(file.subarray(76, 512));
  for (let next = file.readUInt32LE(68); next < LAST_SECTOR && tableSectors.length < file.length / size;) {
    tableSectors.push(...numbersIn(sector(next)));
    next = sector(next).readUInt32LE(size - 4);
    tableSectors.pop();
  }

  const chain = (first: number, table: number[]): number[] => {
    const numbers = new Set<number>();
    for (
      let next = first;
      next < LAST_SECTOR && !numbers.has(next) && numbers.size < most;
      next = table[next] ?? LAST_SECTOR
    )
      numbers.add(next);
    return [...numbers];
  };
  const table = tableSectors
    .filter((number) => number < LAST_SECTOR)
    .flatMap((number) => numbersIn(sector(number)));
  const large = (first: number): Buffer[] => chain(first, table).map(sector);

  const directory = Buffer.concat(large(file.readUInt32LE(48)));
  const entry = entryNamed(directory, name);
  if (!entry) return [];
  if (entry.readUInt32LE(120) >= file.readUInt32LE(56)) return large(entry.readUInt32LE(116));

  const holder = large(directory.readUInt32LE(116));
  return chain(entry.readUInt32LE(116), large(file.readUInt32LE(60)).flatMap(numbersIn)).flatMap((number) => {
    const start = number * SMALL_SECTOR;
    return holder[Math.floor(start / size)]?.subarray(start % size, (start % size) + SMALL_SECTOR) ?? [];
  });
}

/** Looks only in the top folder, as an embedded document has streams of the same names. */
function entryNamed(directory: Buffer, name: string): Buffer | undefined {
  const ids = new Set([directory.readUInt32LE(76)]);

  for (const id of ids) {
    if (id >= LAST_SECTOR) continue;
    const entry = directory.subarray(id * ENTRY_BYTES, (id + 1) * ENTRY_BYTES);
    if (entry.toString('utf16le', 0, 64).startsWith(`${name}\0`)) return entry;
    ids.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
  }
  return undefined;
}

function numbersIn(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4));
}
