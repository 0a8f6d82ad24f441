import { desktopCapturer, screen, systemPreferences } from 'electron';
import { z } from 'zod';
import { UserError } from '../../../core/errors/user-error';
import { storeImages } from '../../../core/session/images';
import { defineTool, type Tool } from '../../../core/tools/tool';
import { phrase } from '../../../resources/translations';
import { screenshotSize } from './geometry';
import type { StepAside } from './step-aside';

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
      // macOS gives the wallpaper alone to an app that it has refused.
      if (process.platform === 'darwin' && systemPreferences.getMediaAccessStatus('screen') === 'denied')
        throw new UserError('desktop.noRecording');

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
