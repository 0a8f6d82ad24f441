import { expect, type ElectronApplication } from '@playwright/test';

/** The page lists its actions in the menu once it has loaded. */
export async function clickMenu(app: ElectronApplication, id: string) {
  await expect
    .poll(() =>
      app.evaluate(({ Menu }, item) => Boolean(Menu.getApplicationMenu().getMenuItemById(item)), id),
    )
    .toBe(true);
  await app.evaluate(({ Menu }, item) => void Menu.getApplicationMenu().getMenuItemById(item).click(), id);
}
