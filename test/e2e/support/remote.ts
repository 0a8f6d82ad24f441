import type { Page } from '@playwright/test';

/** The parts of the desktop app's window that are about remote control. */
export function remotePartsOf(page: Page) {
  return {
    bar: page.getByRole('region', { name: 'Machine', exact: true }),
    shares: page.getByRole('checkbox', { name: 'Use this computer from a browser or a phone' }),
    names: page.getByLabel('Names of a TLS proxy'),
    link: page.getByRole('textbox', { name: 'Link', exact: true }),

    openRemoteSettings: async () => {
      await page.getByRole('button', { name: 'Settings', exact: true }).click();
      await page.getByRole('tab', { name: 'Remote' }).click();
    },

    connect: async (link: string) => {
      await page.getByRole('region', { name: 'Work on another machine' }).getByRole('textbox').fill(link);
      await page.getByRole('button', { name: 'Connect', exact: true }).click();
    },
  };
}
