import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import { changeStamp } from '../files/change-stamp';
import { keepRecent } from '../files/keep-recent';
import { timeSlicer } from '../files/time-slicer';
import { entriesOf } from './folder-entries';
import { hiddenInInstalled } from './installed-scan';
import type { Confinement } from './sandbox';

export interface Findings {
  hidden: string[];
  protected: string[];
  /** Folders that may be written although a protected one holds them. */
  reopened: string[];
  /** Every `.git`, whether a folder or a file. */
  repositories: string[];
}

/** What is worth remembering of a folder's entries while it does not change. */
interface Listing {
  stamp: string;
  /** Entries that are judged at every scan, since what a file holds can decide. */
  guarded: Dirent[];
  folders: string[];
  /** It cannot be listed now, but a command could unlock it. */
  isLocked?: boolean;
}

/** How many folders' scans are remembered: those of a few sessions. */
const MAX_REMEMBERED = 200;

/** Finds what the policy guards under a folder of any size. Only subfolders that have changed are listed again. */
export class Scanner {
  private readonly remembered = new Map<string, Map<string, Listing>>();

  async scan(top: string, confinement: Omit<Confinement, 'sessionId' | 'allowsHost'>): Promise<Findings> {
    const key = `${confinement.fingerprint} ${top}`;
    const known = this.remembered.get(key);
    const listings = new Map<string, Listing>();
    const found: Findings = { hidden: [], protected: [], reopened: [], repositories: [] };
    const queue = [{ folder: top, isProtected: confinement.isProtected(top) }];
    const pause = timeSlicer();

    for (const { folder, isProtected } of queue) {
      await pause();
      if (folder !== top && confinement.isInstalled(folder)) {
        found.hidden.push(...(await hiddenInInstalled(folder, confinement)));
        continue;
      }

      const stamp = changeStamp(folder);
      const old = known?.get(folder);
      const listing = stamp && old?.stamp === stamp ? old : await list(folder, stamp, isProtected);
      listings.set(folder, listing);
      if (listing.isLocked) found.hidden.push(folder);

      for (const path of listing.folders) queue.push({ folder: path, isProtected });
      for (const entry of listing.guarded) {
        const path = join(folder, entry.name);
        if (entry.name === '.git') found.repositories.push(path);
        else if (confinement.isHidden(path)) found.hidden.push(path);
        else {
          const protects = confinement.isProtected(path);
          if (protects && !isProtected) found.protected.push(path);
          if (!protects && isProtected && entry.isDirectory()) found.reopened.push(path);
          if (enters(entry, path)) queue.push({ folder: path, isProtected: protects });
        }
      }
    }

    keepRecent(this.remembered, key, listings, MAX_REMEMBERED);
    return found;

    function enters(entry: Dirent, path: string): boolean {
      return entry.isDirectory() && path !== confinement.home;
    }

    async function list(folder: string, stamp: string, isProtected: boolean): Promise<Listing> {
      const entries = entriesOf(folder);
      const listing: Listing = { stamp, guarded: [], folders: [], isLocked: !entries };
      for (const entry of entries ?? []) {
        await pause();
        const path = join(folder, entry.name);
        const isGuarded =
          entry.name === '.git' ||
          confinement.mayBeHidden(path) ||
          confinement.isProtected(path) !== isProtected;

        if (isGuarded) listing.guarded.push(entry);
        else if (enters(entry, path)) listing.folders.push(path);
      }
      return listing;
    }
  }
}
