import { join, sep } from 'node:path';
import { textOf, type Changes } from '../snapshot/entry';

/**
 * A rewind does not undo what git does, such as a commit. But a line that may write `.git` can also run a script
 * or a hook. If the repository has lost something that way, this gives every file that it had before and has no
 * longer as it was. New files are left out, since later commits may build on them.
 */
export function damageTo(repository: string, changes: Changes, ranOtherPrograms: boolean): Changes {
  const routes = [...changes].map(([path, change]) => ({
    route: path.slice(repository.length + 1).replaceAll(sep, '/'),
    ...change,
  }));
  const hasPacked = routes.some(({ route, before, after }) => !before && after && route.endsWith('.pack'));
  let packedRefs: string | undefined;

  const isDamaged = routes.some(({ route, before, after }) => {
    if (before?.kind !== 'file' || before.size === 0) return false;
    const size = after?.size ?? 0;

    if (/(^|\/)(lfs\/objects\/|objects\/([\da-f]{2}\/|pack\/.*\.pack$))/.test(route)) {
      if (after) return Boolean(before.hash && after.hash) && before.hash !== after.hash;
      return ranOtherPrograms || !hasPacked;
    }
    if (/^(HEAD|index)$/.test(route)) return size === 0;

    // On its own, git drops a branch or a stash only as the gate has judged.
    if (!ranOtherPrograms) return false;
    if (/^(packed-refs|logs\/(HEAD|refs\/(heads\/.*|stash)))$/.test(route)) return size < before.size;
    if (size > 0 || !/^refs\/(heads\/|tags\/|stash$)/.test(route)) return false;
    return !(packedRefs ??= textOf(join(repository, 'packed-refs'))).includes(` ${route}\n`);
  });
  return new Map(isDamaged ? [...changes].filter(([, { before }]) => before) : []);
}
