import { createReadStream, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { unlessMissing } from '../errors/user-error';
import { timeSlicer } from '../files/time-slicer';
import { findLines, type LineSearch, type Match } from '../workspace/matching-lines';
import { TIMEOUT_MS, type RipgrepResult } from '../workspace/ripgrep';
import { batchesOf } from '../workspace/text-search';
import { TextCache, type Gap } from './text-cache';

/** Enough to keep the workers busy, and few enough to stop soon after the time is up. */
const AT_ONCE = 4;

/** A smaller file is read at once, which is much quicker than a stream. */
const SMALL_BYTES = 256 * 1024;

/** What Office leaves beside an open file, and macOS beside any on a foreign disk. */
const NO_DOCUMENT = /^(~\$|\._)/;

export interface DocumentSearch extends LineSearch {
  home: string;
  limit: number;
  onProgress(done: number, total: number): void;
}

export interface DocumentsFound extends RipgrepResult {
  /** Each has its place where a text file's has its line number. */
  matches: Match[];
  gaps: Map<string, Gap>;
  /** The files that only have a document's name. */
  others: string[];
}

/** Runs ripgrep over the documents' cached text, so that a pattern means the same as in any other file. */
export async function searchDocuments(files: string[], search: DocumentSearch): Promise<DocumentsFound> {
  const found: DocumentsFound = { matches: [], gaps: new Map(), others: [], isPartial: false, complaint: '' };
  const breathe = timeSlicer(search.signal);
  const wanted: string[] = [];
  for (const file of files) {
    await breathe();
    if (!NO_DOCUMENT.test(basename(file)) && search.isWanted(file)) wanted.push(file);
  }

  const cache = new TextCache(search.home, search.signal);
  const deadline = performance.now() + TIMEOUT_MS;
  let done = 0;

  const mayParse = (): boolean => {
    search.onProgress(done, wanted.length);
    return performance.now() < deadline;
  };
  const texts = await pLimit(AT_ONCE).map(wanted, async (file) => {
    search.signal.throwIfAborted();
    await breathe();
    return { file, text: await cache.textOf(file, mayParse).finally(() => done++) };
  });

  const owners = new Map<string, string>();
  for (const { file, text } of texts) {
    if (text === 'notADocument') found.others.push(file);
    else if (text.gap) found.gaps.set(file, text.gap);
    if (text !== 'notADocument' && text.entry) owners.set(`${text.entry}.text`, file);
  }

  for (const batch of batchesOf([...owners.keys()])) {
    if (found.isPartial) break;
    const room = search.limit - found.matches.length;
    const { matches, isPartial, complaint } = await findLines(batch, 'utf-8', room, {
      ...search,
      isWanted: () => true,
    });
    if (complaint.includes('regex')) return { ...found, complaint };
    found.isPartial = isPartial;

    for (const text of batch) {
      await breathe();
      const file = owners.get(text) ?? text;
      const own = matches.filter((match) => match.file === text).map((match) => match.text);
      const placed = own.length > 0 ? await unlessMissing(withPlaces(own, text)) : [];

      // The cache can be cleared at any time.
      if (!placed || complaint.includes(text)) found.gaps.set(file, 'late');
      else found.matches.push(...placed.map((line) => ({ file, text: line })));
    }
  }

  await cache.trim();
  return found;
}

/** Replaces the number at the start of each line, in rising order, by its place. */
async function withPlaces(lines: string[], textFile: string): Promise<string[]> {
  const placed: string[] = [];
  let [first, unfinished] = [1, ''];
  const path = textFile.replace(/text$/, 'places');
  const chunks =
    statSync(path).size < SMALL_BYTES ? [readFileSync(path, 'utf8')] : createReadStream(path, 'utf8');

  for await (const chunk of chunks) {
    const places = (unfinished + String(chunk)).split('\n');
    unfinished = places.pop() ?? '';

    for (const line of lines.slice(placed.length)) {
      const place = places[Number.parseInt(line) - first];
      if (place === undefined) break;
      placed.push(line.replace(/^\d+/, (number) => place || number));
    }
    if (placed.length === lines.length) break;
    first += places.length;
  }
  return placed;
}
