import { join, relative } from 'node:path';
import { insideAny, isInside } from '../files/real-path';
import type { Finders } from './file-plan';
import { hiddenInInstalled } from './installed-scan';
import { rulesFor, type Rule } from './rules';
import type { Confinement } from './sandbox';
import { closedRoots, GLOBAL_PACKAGES, isSystemPath, SYSTEM_PATHS, SYSTEM_SETTINGS } from './system-paths';

/** Decides what one launch may read outside its working folders: the system, toolchains, and what the policy adds. */
export async function planSurroundings(
  confinement: Confinement,
  userHome: string,
  { scanner, stores }: Finders,
): Promise<Rule[]> {
  const { workspace, folders = [], toolchains = [], readable = [], hidden = [] } = confinement;
  const working = [workspace, ...folders];

  // In a working folder, a grant to read would take away the right to write.
  const isWanted = ({ path }: Rule): boolean =>
    !confinement.isHidden(path) &&
    (!working.some((folder) => isInside(folder, path)) || confinement.isProtected(path));
  const open = async (paths: string[], kind?: 'installed'): Promise<Rule[]> => {
    const rules = (await rulesFor('read', [...new Set(paths)])).filter(isWanted);
    for (const path of new Set(rules.filter(({ isFolder }) => isFolder).map((rule) => rule.path))) {
      const found = kind ? undefined : await scanner.scan(path, confinement);
      const secrets = found?.hidden ?? (await hiddenInInstalled(path, confinement, true));

      // A working folder inside this one has a plan of its own.
      const inner = insideAny(working.filter((folder) => isInside(path, folder)));
      rules.push(
        ...(await rulesFor(
          'hide',
          secrets.filter((each) => !inner(each)),
        )),
      );
      if (found) rules.push(...(await stores.rulesFor(found, confinement)));
      // A toolchain's history is nothing that a build needs, and may be long.
      else if (secrets.length > 0) rules.push(...(await rulesFor('hide', [join(path, '.git', 'objects')])));
    }
    return rules;
  };

  const programs = toolchains.filter(({ isCache }) => !isCache);
  const ofToolchains = await open(
    programs.map(({ real }) => real),
    'installed',
  );
  const throughLinks = programs
    .filter(({ path, real }) => path !== real)
    .flatMap(({ path, real }) =>
      ofToolchains.filter((rule) => isInside(real, rule.path)).map((rule) => at(path, real, rule)),
    );

  const ofSystem = await open(confinement.suspects.reachSystem ? ['/usr'] : GLOBAL_PACKAGES, 'installed');
  const opened = [
    ...ofToolchains,
    ...throughLinks,
    ...ofSystem.filter(({ access }) => access === 'hide'),
    ...(await open([...SYSTEM_SETTINGS, ...readable])),
  ];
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
