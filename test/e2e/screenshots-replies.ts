import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { barChart, bash, DIAGRAMS, MATHS, write } from './support/rich-reply';

/** Photographs maths, diagrams and the card at the end of a turn. */
for (const language of ['en', 'zh'] as const) {
  test(`replies in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(150_000);
    writeFiles(scratch.project, { 'chart.png': await barChart(), 'old.txt': 'old\n', 'draft.md': 'Draft\n' });
    writeFiles(scratch.home, {
      'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });

    const { app, page } = await launchDesktop();
    const t = (key, values?) => translate(language, phrase(key, values));
    const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });
    const shoot = cameraFor(app, page, language);
    const say = async (...replies) => {
      model.play(...replies);
      await page.locator('#message').fill('Go on');
      await button('action.send').click();
    };

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();

    await say({ text: MATHS });
    await expect(page.locator('.katex')).toHaveCount(5);
    await shoot('maths');

    await say({ text: DIAGRAMS });
    await expect(page.locator('.diagram img')).toHaveCount(2);
    await shoot('diagrams');

    const calls = [
      write('site/index.html', '<h1>Bakery</h1>\n'),
      bash('mv draft.md notes.md'),
      bash('rm old.txt && echo "// Totals" >>src/cart.js'),
      bash('node --check src/cart.js'),
      bash('node test/cart.test.js | tail -1'),
      bash('git push nowhere main'),
    ];
    await say(
      { calls },
      { text: 'See [the page](site/index.html), `src/cart.js:2` and `missing.js`.\n\n![Sales](chart.png)' },
    );
    await expect(button('card.undo', { turn: 3 })).toBeEnabled();
    await expect(page.getByRole('img', { name: 'Sales' })).toBeVisible();
    await shoot('card');

    await page.setViewportSize({ width: 390, height: 800 });
    await page.screenshot({ path: `${process.env.CAIRN_SCREENSHOTS}/card-${language}-phone.png` });
    await button('card.undo', { turn: 3 }).click();
    await button('rewind.confirm.undo').click();
    await expect(button('card.undo', { turn: 3 })).toBeHidden();
    await page.screenshot({ path: `${process.env.CAIRN_SCREENSHOTS}/undone-${language}-phone.png` });
  });
}
