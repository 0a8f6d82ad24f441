import { expect, type Page } from '@playwright/test';

/** The parts of the window, found as a person or a screen reader finds them. */
export function partsOf(page: Page) {
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const message = page.getByRole('textbox', { name: 'Message', exact: true });
  const sessions = page.getByRole('navigation', { name: 'Sessions' }).getByRole('listitem');

  return {
    button,
    message,
    sessions,
    chat: page.getByRole('region', { name: 'Conversation' }),
    todos: page.getByRole('region', { name: 'Todo' }),
    trajectory: page.getByRole('region', { name: 'Trajectory' }),
    card: page.getByRole('region', { name: 'Approval' }),

    send: async (text: string) => {
      await message.fill(text);
      await expect(button('Send')).toBeEnabled();
      await message.press('Enter');
    },

    chooseFolder: async (path: string) => {
      await button('Choose a folder').click();
      await page.getByRole('textbox', { name: 'Folder path' }).fill(path);
      await button('Use').click();
      await expect(page.getByTitle(path)).toBeVisible();
    },

    /** Opens the workbench if it is closed. */
    showPane: async (name: string) => {
      const toggle = button('Show or hide the workbench');
      if ((await toggle.getAttribute('aria-expanded')) === 'false') await toggle.click();
      await page.getByRole('tab', { name, exact: true }).click();
    },

    open: (title: string) => sessions.filter({ hasText: title }).getByRole('button').first().click(),
  };
}

/** Opens a file in the workbench, and adds to its end without saving. Gives the editor. */
export async function typeInto(page: Page, name: string, text: string) {
  await page.keyboard.press('Control+p');
  await page.getByRole('combobox', { name: 'Type part of a file’s name' }).fill(name);
  await page.keyboard.press('Enter');

  const editor = page.getByRole('textbox', { name, exact: true });
  await editor.press('Control+End');
  await page.keyboard.insertText(text);
  await expect(partsOf(page).button('Save')).toBeEnabled();
  return editor;
}
