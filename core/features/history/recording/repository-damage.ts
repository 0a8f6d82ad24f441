import { sep } from 'node:path';
import type { Changes } from '../snapshot/entry';

/**
 * A rewind does not undo what git does, such as a commit. But a line that may write `.git` can also run a script
 * or a hook. If the repository has lost what git itself would not drop, this gives every file that it had before
 * and has no longer as it was. New files are left out, since later commits may build on them.
 */
export function damageTo(repository: string, changes: Changes, ranOtherPrograms: boolean): Changes {
  const routes = [...changes].map(([path, change]) => ({
    route: path.slice(repository.length + 1).replaceAll(sep, '/'),
    ...change,
  }));
  const hasPacked = routes.some(
    ({ route, before, after }) => !before && after && /(^|\/)objects\/pack\/.*\.pack$/.test(route),
  );
  const hasPackedRefs = routes.some(({ route, after }) => after?.size && /(^|\/)packed-refs$/.test(route));

  const isDamaged = routes.some(({ route, before, after }) => {
    if (before?.kind !== 'file' || before.size === 0) return false;
    const isGone = !after?.size;

    if (/(^|\/)objects\/([\da-f]{2}\/|pack\/.*\.pack$)/.test(route))
      return after ? Boolean(before.hash && after.hash) && before.hash !== after.hash : !hasPacked;
    if (/^(HEAD|index|packed-refs)$/.test(route)) return isGone;
    return isGone && ranOtherPrograms && !hasPackedRefs && /^refs\/(heads|tags)\//.test(route);
  });
  return new Map(isDamaged ? [...changes].filter(([, { before }]) => before) : []);
}
