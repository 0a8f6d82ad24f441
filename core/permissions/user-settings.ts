import { relative, sep } from 'node:path';
import { isInside } from '../files/real-path';

/** At the top of a home, these hold programs' settings, logins and history, and what runs when the user logs in. */
const SETTINGS = /^(\.|(Library|AppData|snap|bin|Documents\/(Windows)?PowerShell)(\/|$))/i;

/** Each holds the settings of many programs, so choosing it as a folder is no decision about any of them. */
const SHARED = /^(\.config|\.local(\/share)?|Library(\/Application Support)?|AppData(\/\w+)?)$/i;

/** Whether a path is among the user's settings, and none of the `chosen` folders singles it out. */
export function isUserSetting(userHome: string, path: string, chosen: () => string[]): boolean {
  const routeTo = (each: string): string =>
    isInside(userHome, each) ? relative(userHome, each).replaceAll(sep, '/') : '';
  if (!SETTINGS.test(routeTo(path))) return false;

  return !chosen().some(
    (folder) => isInside(folder, path) && SETTINGS.test(routeTo(folder)) && !SHARED.test(routeTo(folder)),
  );
}
