import { lstat, readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** A name as someone who saw it would type it: with plain spaces, quotes and dashes, and accents stored one way. */
export function asTyped(name: string): string {
  return name
    .normalize('NFC')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[\p{Cf}\p{Variation_Selector}]/gu, '')
    .replace(/[\u2018\u2019\u02BC]/g, "'")
    .replace(/[\u201C\u201D]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-');
}

/** Also drops differences that can be seen but are easily missed: letter case, full-width signs and extra spaces. */
export function asGlanced(name: string): string {
  return asTyped(name.normalize('NFKC')).toLowerCase().replace(/ +/g, ' ').trim();
}

/**
 * The other spellings of a path whose parts are on disk under names that `fold` makes equal. The last parts
 * of a spelling may still be missing, as those of a new file are. A part that exists as given has no other.
 */
export async function lookAlikes(path: string, fold: (name: string) => string): Promise<string[]> {
  const folder = dirname(path);
  if (folder === path || (await exists(path))) return [];

  const name = basename(path);
  const others = await lookAlikes(folder, fold);
  const spellings = (others.length > 0 ? others : [folder]).map(async (parent) => {
    const names = await readdir(parent).catch((): string[] => []);
    const wanted = fold(name);
    const alike = names.includes(name) ? [] : names.filter((each) => fold(each) === wanted);
    return (alike.length > 0 ? alike : [name]).map((each) => join(parent, each));
  });
  return (await Promise.all(spellings)).flat().filter((each) => each !== path);
}

export function exists(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    () => false,
  );
}
