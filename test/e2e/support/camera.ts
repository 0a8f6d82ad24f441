import { join } from 'node:path';
import { expect, type ElectronApplication, type Page } from '@playwright/test';
import { seriousViolations } from './accessibility';

const SIZES = [
  [960, 640],
  [1440, 900],
];

/** Gives a function that photographs the window into CAIRN_SCREENSHOTS and runs axe on it, at both sizes and in both themes. */
export function cameraFor(app: ElectronApplication, page: Page, language: string) {
  return async (name: string) => {
    for (const size of SIZES) {
      await app.evaluate(
        ({ BrowserWindow }, [width, height]) =>
          BrowserWindow.getAllWindows()[0].setContentSize(width, height),
        size,
      );
      await page.waitForFunction((width) => innerWidth === width, size[0]);

      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        expect.soft(await seriousViolations(page), name).toEqual([]);
        await page.screenshot({
          path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}-${colorScheme}-${size[0]}.png`),
        });
      }
    }
  };
}
