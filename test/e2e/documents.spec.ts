import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

const write = (file_path: string, content: string) => ({ name: 'write_file', args: { file_path, content } });

test('documents are compared, drawn in a frame of their own and quoted', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
  model.play(
    {
      calls: [
        write('report.docx', '# 季度报告\n\nSales rose.'),
        write('costs.xlsx', 'Item,Price\nTea,4\nBoth,=B2*2'),
      ],
    },
    { text: 'Made.' },
  );

  const { page } = await launchDesktop();
  const { send, chat, button, chooseFolder, showPane, message } = partsOf(page);
  const drawn = page.frameLocator('.viewer-office iframe').frameLocator('iframe');
  const open = async (name: string) => {
    await page.keyboard.press('Control+p');
    await page.getByRole('combobox', { name: 'Type part of a file’s name' }).fill(name);
    await page.keyboard.press('Enter');
    await page.locator(`.viewer-office[data-kind=${name.split('.')[1]}][aria-busy=false]`).waitFor();
  };
  const expectQuote = async (text: string) => {
    await button('Quote in message').click();
    await expect(message).toHaveValue(`${text}\n\n`);
    await message.fill('');
  };

  await chooseFolder(scratch.project);
  await send('Make them');
  await expect(chat).toContainText('Made.');

  await showPane('Changes');
  const changes = page.getByRole('region', { name: 'Changes', exact: true });
  await changes
    .getByRole('button', { name: /costs\.xlsx/ })
    .first()
    .click();
  await expect(changes.locator('.line-added', { hasText: 'Tea' })).toContainText('!A2');

  await open('report.docx');
  await drawn.getByText('季度').first().selectText();
  await expectQuote('> report.docx, page 1\n> 季度报告');

  const reach = await drawn.locator('main').evaluate(() => {
    const can = (take: () => unknown) => {
      try {
        return Boolean(take());
      } catch {
        return false;
      }
    };
    const policy = document.querySelector<HTMLMetaElement>('meta[http-equiv]').content;
    return {
      origin,
      policy,
      can: [() => top.document, () => localStorage, () => window['cairnPort']].map(can),
    };
  });
  expect(reach).toMatchObject({ origin: 'null', can: [false, false, false] });
  expect(reach.policy).toMatch(/^default-src 'none'/);
  expect(reach.policy).not.toMatch(/'self'|\*|(http|ws)s?:|file:/);

  await open('costs.xlsx');
  await expect(async () => {
    await drawn.locator('main').click({ position: { x: 150, y: 72 }, modifiers: ['Shift'] });
    await expect(button('Quote in message')).toBeVisible({ timeout: 300 });
  }).toPass();
  await expectQuote('> costs.xlsx, Sheet1!A1:B3\n> Item\tPrice\n> Tea\t4\n> Both\t8');
});
