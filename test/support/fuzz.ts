import fc from 'fast-check';

/** How large a sweep or a load is: as usual, or with `CAIRN_THOROUGH`. The assertions are the same at both sizes. */
export function sized<T>(usual: T, thorough: T) {
  return process.env.CAIRN_THOROUGH ? thorough : usual;
}

/** Quick and repeatable, unless `CAIRN_FUZZ_RUNS` and `CAIRN_FUZZ_SEED` say otherwise. */
export const FUZZ = {
  numRuns: Number(process.env.CAIRN_FUZZ_RUNS) || 200,
  seed: Number(process.env.CAIRN_FUZZ_SEED) || 1,
};

/** Text made mostly of a format's own tokens, which random characters would seldom hit. */
export function soupOf(...tokens: string[]) {
  const token = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...tokens, 'a', ' ', '\n') },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 2 }) },
  );
  return fc.array(token, { maxLength: 24, size: 'max' }).map((parts) => parts.join(''));
}

/** A text in pieces of these lengths, and then the rest. */
export function cut(text: string, lengths: number[]) {
  let position = 0;
  return [...lengths.map((length) => text.slice(position, (position += length))), text.slice(position)];
}

export const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { maxLength: 30, size: 'max' });
