import { join, relative, sep } from 'node:path';
import { isInside } from '../files/real-path';
import { settle, type Rule } from './rules';

const READ_ONLY_ROOT = ['--ro-bind', '/', '/'];
const OWN_DEVICES = ['--dev', '/dev', '--proc', '/proc'];

/** Without capabilities, root could still write these, because it owns them. */
const KERNEL_CONTROLS = ['/proc/sys', '/proc/sysrq-trigger'];

/** Bubblewrap's arguments for the file system. `temp` takes the place of the `replaced` folders. */
export function mountArguments(rules: Rule[], temp: string, replaced: string[]): string[] {
  const isGrant = ({ access }: Rule): boolean => access === 'read' || access === 'write';
  const temps = replaced.filter((path) => !rules.some((rule) => rule.path === path && isGrant(rule)));

  // To the other rules a replaced folder is a hidden one: nothing of the machine's shows there ungranted.
  const settled = settle([...rules.filter(({ path }) => !temps.includes(path)), ...temps.map(cover)]);
  const unsettled = temps.map(cover).filter(({ path }) => !settled.some((rule) => rule.path === path));
  const covers = [...approaches(settled.filter(isGrant), temps).map(cover), ...unsettled];
  const mounts = insertApproaches(settled, covers);

  const isTemp = ({ path, access }: Rule): boolean => access === 'hide' && temps.includes(path);
  const pins = mounts.filter(({ access }) => access === 'pin').map(({ path }) => path);
  const emptied = mounts.filter((rule) => rule.access === 'hide' && rule.isFolder && !isTemp(rule));

  return [
    ...READ_ONLY_ROOT,
    ...mounts.flatMap((rule) => (isTemp(rule) ? ['--bind', temp, rule.path] : mountFor(rule, pins))),
    ...OWN_DEVICES,
    ...KERNEL_CONTROLS.flatMap((path) => ['--ro-bind-try', path, path]),
    // Last, because mount points had to be made in them.
    ...emptied.flatMap(({ path }) => ['--remount-ro', path]),
  ];
}

function cover(path: string): Rule {
  return { path, access: 'hide', isFolder: true };
}

function mountFor({ path, access, isFolder, source, substitute }: Rule, pins: string[]): string[] {
  if (source) return [access === 'write' ? '--bind' : '--ro-bind', source, path];

  switch (access) {
    case 'write': {
      // A mount point cannot be renamed even when it is covered, and then files still move across it.
      const inside = pins.filter((pin) => isInside(path, pin));
      const binds = inside.length > 0 ? [path, ...inside, path] : [path];
      return binds.flatMap((each) => ['--bind', each, each]);
    }
    case 'pin':
      return [];
    case 'read':
    case 'protect':
      return ['--ro-bind', path, path];
    case 'hide':
      if (substitute) return ['--ro-bind', substitute, path];
      // The mount allows no devices, so opening this one is refused.
      return isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  }
}

/**
 * The folders directly under a temporary one that lead to a grant. Each gets a mount of its own, or a
 * command could put a link there for the next launch to follow.
 */
function approaches(grants: Rule[], temps: string[]): string[] {
  const tops = temps.flatMap((temp) =>
    grants
      .filter(({ path }) => isInside(temp, path))
      .map(({ path }) => join(temp, relative(temp, path).split(sep)[0] ?? '')),
  );
  return [...new Set(tops)].filter((top) => !grants.some(({ path }) => path === top));
}

function insertApproaches(rules: Rule[], covers: Rule[]): Rule[] {
  const mounts = [...rules];
  for (const each of covers) {
    const firstInside = mounts.findIndex(({ path }) => isInside(each.path, path));
    mounts.splice(firstInside === -1 ? mounts.length : firstInside, 0, each);
  }
  return mounts;
}
