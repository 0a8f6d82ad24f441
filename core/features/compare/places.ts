import { basename, isAbsolute, join, relative } from 'node:path';
import { z } from 'zod';
import type { Projects } from '../../config/projects';
import { JsonStore } from '../../files/json-store';
import { isInside } from '../../files/real-path';
import type { ComparisonRecord } from '../../session/comparisons';
import type { Session } from '../../session/session';

/** Where a comparison keeps its copies. `base` and each of `copies` mirror `top`, the folder that was copied. */
export interface Places {
  all: string;
  top: string;
  /** The folder as it was copied, without its repository and installed packages. No attempt sees it. */
  base: string;
  copies: string[];
  /** From `top` to the session's folder. */
  route: string;
}

/** Where `top` was when it was copied, if it has been moved since. */
export interface Moved {
  copiedFrom?: string;
}

type Placed = Pick<ComparisonRecord, 'id' | 'top' | 'folder'> & Moved & { attempts: unknown[] };

export function placesOf(session: Session, { id, top, folder, attempts, copiedFrom = top }: Placed): Places {
  const all = join(session.folder, 'copies', id);
  // Programs name what they make after the folder, so a copy has the same name.
  const name = basename(copiedFrom) || 'folder';

  return {
    all,
    top,
    base: join(all, 'base', name),
    copies: attempts.map((_, index) => join(all, String(index + 1), name)),
    route: relative(top, folder),
  };
}

/** Gives each copy its original's config, trust and rules, and the bounds that keep an attempt in it. */
export function registerCopies(projects: Projects, session: Session, places: Places): Promise<void> {
  const { top: from, copies, route } = places;
  const entries = copies.map(
    (to) => [join(to, route), { original: join(from, route), from, to, session: session.id }] as const,
  );
  return projects.setCopies(places.all, Object.fromEntries(entries));
}

const manifestSchema = z.object({
  version: z.literal(1).default(1),
  /** By the disk's clock. What has changed in a copy has changed since. It is missing until the copies are whole. */
  readyAt: z.number().optional(),
  /** The installed and built folders, which the base lacks. */
  disposable: z.array(z.string()).default([]),
  /** Where the links lead that a copy does not have word for word, as paths of the user's. */
  links: z.record(z.string(), z.string()).default({}),
  /** By its route, a folder's inode in each copy. A folder that has been moved holds files that look untouched. */
  inodes: z.record(z.string(), z.array(z.number())).default({}),
  /** The commit that was checked out. */
  head: z.string().optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function manifestOf({ all }: Pick<Places, 'all'>): JsonStore<Manifest> {
  return new JsonStore(join(all, 'manifest.json'), manifestSchema);
}

/** An absolute path under one folder as it is under another. Anything else stays as it is. */
export function rebased(path: string, from: string, to: string): string {
  return isAbsolute(path) && isInside(from, path) ? join(to, relative(from, path)) : path;
}
