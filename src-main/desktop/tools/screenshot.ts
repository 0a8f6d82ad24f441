import { setTimeout as delay } from 'node:timers/promises';
import { desktopCapturer, screen, systemPreferences } from 'electron';
import { z } from 'zod';
import { UserError } from '../../../core/errors/user-error';
import { storeImages } from '../../../core/session/images';
import { defineTool, type Tool } from '../../../core/tools/tool';
import { phrase } from '../../../resources/translations';
import { screenshotSize } from './geometry';
import type { StepAside } from './step-aside';

/** In some releases of Electron, an attempt that is refused never ends. */
const ASKING_MS = 3000;

export function screenshot(aside: StepAside): Tool {
  return defineTool({
    name: 'screenshot',
    description:
      "Take a picture of the user's main screen. Its pixels are the coordinates that computer takes.",
    schema: z.object({}),
    label: phrase('tool.screenshot'),
    effects: () => ({ question: phrase('reason.seesScreen') }),
    preview: async () => ({ basis: '', summary: [phrase('desktop.screenshot')] }),

    async run(_, { session, signal }) {
      if (process.platform === 'darwin') await requirePermission();

      const display = screen.getPrimaryDisplay();
      const size = screenshotSize(display);
      const sources = await aside(signal, () =>
        desktopCapturer.getSources({ types: ['screen'], thumbnailSize: size }),
      );

      const source = sources.find((each) => each.display_id === String(display.id)) ?? sources[0];
      if (!source || source.thumbnail.isEmpty()) throw new UserError('desktop.noPicture');

      const bytes = source.thumbnail.resize(size).toPNG();
      const images = await storeImages(session, [{ name: 'screen.png', bytes }]);
      return {
        output: `[The screen is attached, ${size.width} by ${size.height}, without Cairn's window.]`,
        images,
      };
    },
  });
}

/**
 * macOS reports `denied` even before it has asked, and only an attempt makes it ask and list Cairn in its settings.
 * What that attempt gives is the wallpaper at best.
 */
async function requirePermission(): Promise<void> {
  const isGranted = (): boolean => systemPreferences.getMediaAccessStatus('screen') === 'granted';
  if (isGranted()) return;

  const attempt = desktopCapturer.getSources({ types: ['screen'], thumbnailSize: { width: 1, height: 1 } });
  await Promise.race([attempt.catch(() => {}), delay(ASKING_MS)]);
  if (!isGranted()) throw new UserError('desktop.noRecording');
}
