import { accessSync, constants, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../core/config/home';
import { isInside } from '../../../core/files/real-path';

/** What `electron-builder.config.js` adds to a build that has a feed. The feed's own address is in `app-update.yml`. */
const releasesSchema = z.object({ page: z.string(), isSigned: z.boolean() });
export type Releases = z.infer<typeof releasesSchema>;

export function releasesOf(appPath: string): Releases | undefined {
  try {
    const { releases } = JSON.parse(readFileSync(join(appPath, 'package.json'), 'utf8')) as Record<
      string,
      unknown
    >;
    return releasesSchema.safeParse(releases).data;
  } catch {
    // Electron was given a script, and not an app's folder.
    return undefined;
  }
}

/** macOS replaces only an app with a developer's signature, and a deb belongs to the package manager. */
export function canReplaceItself(
  { isSigned }: Releases,
  { platform, env, execPath }: { platform: NodeJS.Platform; env: Environment; execPath: string },
): boolean {
  if (platform === 'win32') return true;
  // One that runs from its disk image, or from where macOS quarantines it, is read-only.
  if (platform === 'darwin') return isSigned && !/^\/Volumes\/|\/AppTranslocation\//.test(execPath);

  // Whatever another AppImage starts inherits these, and that one's file must not be replaced.
  const { APPIMAGE, APPDIR } = env;
  if (!APPIMAGE || !APPDIR || !isInside(APPDIR, execPath)) return false;
  try {
    accessSync(dirname(APPIMAGE), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
