import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { isInside } from '../files/real-path';
import { ifReachable } from './reachable';

/**
 * What a command may do at and below a real path. `write` and `read` grant access, also inside a hidden
 * folder. `protect` and `hide` only take access away. `pin` keeps a writable folder from being renamed.
 */
export type Access = 'read' | 'write' | 'pin' | 'protect' | 'hide';

export interface Rule {
  path: string;
  access: Access;
  isFolder: boolean;
  /** What shows at the path, if not the path's own content. Only Linux can do that. */
  source?: string;
  /** The path does not exist, or is a link, so it can be made only where a folder around it is hidden. */
  needsCover?: boolean;
  /** The folder that shows in place of a hidden one. Only Linux can do that. */
  substitute?: string;
  /** The file for whose sake a repository's store is hidden. */
  holds?: string;
}

/** Of two rules for one path, the later in this list wins. */
const PRECEDENCE: Access[] = ['read', 'write', 'pin', 'protect', 'hide'];

/** Rules for those of the paths that exist, wherever they really are. */
export async function rulesFor(access: Access, paths: string[]): Promise<Rule[]> {
  const ruleFor = async (given: string): Promise<Rule[]> => {
    // Most do not exist, and a failure costs far more than this look.
    const path = existsSync(given) ? await ifReachable(realpath(given)) : undefined;
    const stats = path && (await ifReachable(stat(path)));
    return stats ? [{ path, access, isFolder: stats.isDirectory() }] : [];
  };
  return (await Promise.all(paths.map(ruleFor))).flat();
}

/** Orders rules so that each overrides those before it, and drops those that would take nothing away. */
export function settle(rules: Rule[]): Rule[] {
  const depth = ({ path }: Rule): number => path.split(sep).filter(Boolean).length;
  const rank = ({ access }: Rule): number => PRECEDENCE.indexOf(access);
  const ordered = [...rules].sort((one, other) => depth(one) - depth(other) || rank(one) - rank(other));

  const kept: Rule[] = [];
  for (const rule of ordered) {
    const around = kept.findLast(({ path }) => contains(path, rule.path))?.access ?? 'read';
    if (rule.needsCover ? around === 'hide' : hasEffect(rule.access, around)) kept.push(rule);
  }
  return kept;
}

/** As `isInside`, for paths that are already normal, and quick enough to compare every pair of rules. */
function contains(folder: string, path: string): boolean {
  return path.startsWith(folder) && isInside(folder, path);
}

function hasEffect(access: Access, around: Access): boolean {
  switch (access) {
    case 'read':
    case 'write':
      return true;
    case 'pin':
    case 'protect':
      return around === 'write' || around === 'pin';
    case 'hide':
      return around !== 'hide';
  }
}
