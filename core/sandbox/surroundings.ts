import { join, relative } from 'node:path';
import { insideAny, isInside } from '../files/real-path';
import { storesHolding } from './git-layout';
import { rulesFor, type Rule } from './rules';
import type { Confinement } from './sandbox';
import type { Scanner } from './scan';
import { closedRoots, isSystemPath, SYSTEM_PATHS } from './system-paths';

/** The one system folder in which secrets are usual. */
const SYSTEM_SETTINGS = '/etc';

/** Decides what one launch may read outside its working folders: the system, toolchains, and what the policy adds. */
export async function planSurroundings(
  confinement: Confinement,
  userHome: string,
  scanner: Scanner,
): Promise<Rule[]> {
  const { workspace, folders = [], toolchains = [], readable = [], hidden = [] } = confinement;
  const working = [workspace, ...folders];

  // In a working folder, a grant to read would take away the right to write.
  const isWanted = ({ path }: Rule): boolean =>
    !confinement.isHidden(path) &&
    (!working.some((folder) => isInside(folder, path)) || confinement.isProtected(path));
  const open = async (paths: string[], depth?: 'top only'): Promise<Rule[]> => {
    const rules = (await rulesFor('read', [...new Set(paths)])).filter(isWanted);
    for (const { path } of rules.filter(({ isFolder }) => isFolder)) {
      const found = await scanner.scan(path, confinement, depth);
      const stores = confinement.runsOnlyGit ? [] : await storesHolding(found.hidden, found.repositories);

      // A working folder inside this one has a plan of its own.
      const inner = insideAny(working.filter((folder) => isInside(path, folder)));
      rules.push(...(await rulesFor('hide', [...found.hidden.filter((each) => !inner(each)), ...stores])));
    }
    return rules;
  };

  const programs = toolchains.filter(({ isCache }) => !isCache);
  const ofToolchains = await open(
    programs.map(({ real }) => real),
    'top only',
  );
  const throughLinks = programs
    .filter(({ path, real }) => path !== real)
    .flatMap(({ path, real }) =>
      ofToolchains.filter((rule) => isInside(real, rule.path)).map((rule) => at(path, real, rule)),
    );

  const opened = [...ofToolchains, ...throughLinks, ...(await open([SYSTEM_SETTINGS, ...readable]))];
  const isOpened = (path: string): boolean =>
    [...working, ...opened.filter(({ access }) => access === 'read').map((rule) => rule.path)].some(
      (folder) => isInside(folder, path),
    );
  const closed = [...(await closedRoots()), ...(userHome === '/' ? [] : [userHome])].filter(
    (path) => !isOpened(path),
  );
  const system = SYSTEM_PATHS.filter((path) => closed.some((root) => isInside(root, path)));

  return [
    ...(await rulesFor('hide', closed)),
    ...(await rulesFor('read', system)),
    ...opened,
    ...(
      await rulesFor(
        'hide',
        hidden.filter((path) => isSystemPath(path) || isOpened(path)),
      )
    ).filter(({ path }) => !working.some((folder) => isInside(path, folder) || isInside(folder, path))),
  ];
}

/** The same rule at the place of a link, which is itself hidden with the folder that holds it. */
function at(link: string, real: string, rule: Rule): Rule {
  const path = join(link, relative(real, rule.path));
  return rule.access === 'hide' ? { ...rule, path } : { ...rule, path, source: rule.path, needsCover: true };
}
