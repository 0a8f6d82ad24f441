import { sep } from 'node:path';
import { changeStamp } from '../files/change-stamp';
import { keepRecent } from '../files/keep-recent';
import { insideAny } from '../files/real-path';
import { timeSlicer } from '../files/time-slicer';
import { entriesOf } from './folder-entries';
import type { Confinement } from './sandbox';

type Judge = Pick<Confinement, 'suspects' | 'isHidden'>;

interface Listing {
  stamp: string;
  suspects: string[];
  folders: string[];
  /** It cannot be listed now, but a command could unlock it. */
  isLocked: boolean;
}

interface Search {
  listings: Map<string, Listing>;
  suspects: string[];
  locked: string[];
}

/** The toolchains, and the `node_modules` of a few large projects. All sessions share them. */
const MAX_REMEMBERED = 1000;
const remembered = new Map<string, Search>();

/** What the policy hides in installed software. Those are many files, so only the ones with a suspect name are judged. */
export async function hiddenInInstalled(top: string, judge: Judge, isReadOnly = false): Promise<string[]> {
  const key = `${judge.suspects.fingerprint} ${top}`;
  const latest = await search(top, judge, remembered.get(key));

  keepRecent(remembered, key, latest, MAX_REMEMBERED);

  const secrets = latest.suspects.filter((path) => judge.isHidden(path));
  const hidden = [...secrets, ...(isReadOnly ? [] : latest.locked)];
  const isCovered = insideAny(hidden);
  return hidden.filter((path) => !isCovered(path.slice(0, path.lastIndexOf(sep))));
}

async function search(top: string, { suspects }: Judge, old: Search | undefined): Promise<Search> {
  const found: Search = { listings: new Map(), suspects: [], locked: [] };
  const pause = timeSlicer();
  const queue = [top];

  for (const folder of queue) {
    const pausing = pause();
    if (pausing) await pausing;

    const stamp = changeStamp(folder);
    const known = old?.listings.get(folder);
    const listing = stamp && known?.stamp === stamp ? known : list(folder, stamp, suspects.in(folder));
    found.listings.set(folder, listing);

    if (listing.isLocked) found.locked.push(folder);
    for (const path of listing.suspects) found.suspects.push(path);
    for (const path of listing.folders) queue.push(path);
  }
  return found;
}

function list(folder: string, stamp: string, isSuspect: (name: string) => boolean): Listing {
  const entries = entriesOf(folder);
  const listing: Listing = { stamp, suspects: [], folders: [], isLocked: !entries };

  for (const entry of entries ?? []) {
    if (isSuspect(entry.name)) listing.suspects.push(folder + sep + entry.name);
    if (entry.isDirectory() && entry.name !== '.git') listing.folders.push(folder + sep + entry.name);
  }
  return listing;
}
