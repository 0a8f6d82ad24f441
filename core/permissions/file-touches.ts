import { lstat, readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { phrase } from '../../resources/translations';
import { realLocation } from '../files/real-path';
import { hiddenInInstalled } from '../sandbox/installed-scan';
import { confinementOf } from './confinement';
import type { FileTouch, Touch } from './effects';
import { isGuarded, type Policy } from './policy';
import { isDependencyFolder } from './sensitive-paths';

/** A large project without its dependencies. Past this, the call asks. */
const MAX_ENTRIES = 50_000;

/** The first is enough to ask, and a few more say why. */
const MAX_FINDINGS = 10;

export interface Reach {
  followsLinks?: boolean;
  /** Given no path, the program reads a pipe if it has one, and else the current folder. */
  readsInputFirst?: boolean;
  /** Whether a file or folder of this name is reached at all. */
  includes?: (name: string, isFolder: boolean) => boolean;
}

export async function fileTouch(kind: FileTouch['kind'], path: string): Promise<FileTouch> {
  const target = await realLocation(path);
  const alias = resolve(path);
  return target === alias ? { kind, target } : { kind, target, alias };
}

/** What a call on a whole folder would reach that it could not touch by name without a question. */
export async function guardedContents(
  kind: FileTouch['kind'],
  folder: string,
  policy: Policy,
  { followsLinks = false, includes = () => true }: Reach = {},
): Promise<Touch[]> {
  if (kind === 'write' && !(await lstat(folder).catch(() => undefined))?.isDirectory()) return [];

  const queue = [await realLocation(folder)];
  const found: Touch[] = [];
  let seen = 0;

  for (const parent of queue) {
    // What we cannot list, the call cannot list either.
    for (const entry of await readdir(parent, { withFileTypes: true }).catch(() => [])) {
      const target = join(parent, entry.name);
      if (found.length >= MAX_FINDINGS) return found;
      if (++seen > MAX_ENTRIES) return [...found, tooLarge(folder)];
      if (!includes(entry.name, entry.isDirectory())) continue;

      if (entry.isSymbolicLink()) {
        // A link that leads nowhere gives nothing away.
        const linked = followsLinks && (await fileTouch(kind, target).catch(() => undefined));
        if (linked && isGuarded(policy, linked, 'or outside')) found.push(linked);
        continue;
      }

      // Whoever moves a file can read it under its new name.
      const kinds = kind === 'write' ? (['write', 'read'] as const) : [kind];
      const guarded = kinds
        .map((each) => ({ kind: each, target }))
        .filter((touch) => isGuarded(policy, touch));
      found.push(...guarded);
      if (guarded.length > 0 || !entry.isDirectory()) continue;

      if (!isDependencyFolder(entry.name)) queue.push(target);
      // The sandbox hides these itself.
      else if (entry.name !== '.git' && !policy.isSandboxed) {
        const hidden = await hiddenInInstalled(target, confinementOf(policy));
        const reached = hidden.filter((path) => includes(basename(path), false)).slice(0, MAX_FINDINGS);
        found.push(...reached.map((path) => ({ kind: 'read' as const, target: path })));
      }
    }
  }
  return found;
}

function tooLarge(path: string): Touch {
  const reason = phrase('reason.tooManyFiles', { path, limit: MAX_ENTRIES });
  return {
    kind: 'command',
    target: path,
    isIncidental: true,
    isReadOnly: true,
    concern: { level: 'vague', reason },
  };
}
