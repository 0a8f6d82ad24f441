import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { latch } from '../support/latch';
import { writeFiles } from '../support/scratch';
import { seriousViolations } from './support/accessibility';
import { CHECK, playByModel, read, write } from './support/comparing';
import { expect, test } from './support/fixtures';
import { FIXED_CART, SHOP, TASK } from './support/shop';

/** Photographs comparisons and the pager of answers, from a phone's width to a large screen's. */
const SIZES = [
  [390, 844],
  [960, 640],
  [1280, 800],
  [1920, 1080],
];
const MODELS = [
  'quick-mini',
  'a-vendor/very-long-model-name-480b-instruct-preview-0905',
  'deep-pro',
  'local-8b',
];
const CONFIG = `detectLocalServers: false
permissions: { mode: edits }
memory: { extract: false, summaries: false }
models:
${MODELS.map((name, index) => `  ${name}: { price: { input: ${index + 1}, output: ${4 * index + 4} } }`).join('\n')}
`;
const ANSWERS = {
  en: 'Sourdough rises because **wild yeast** and bacteria live in the starter.\n\n- The yeast makes gas.\n- The bacteria make the acid that gives it its taste.\n\n',
  zh: '酸面包能发起来，是因为酵种里有**野生酵母**和乳酸菌。\n\n- 酵母产生气体。\n- 乳酸菌产生带来风味的酸。\n\n',
};
const [CART, TEST] = ['src/cart.js', 'test/cart.test.js'];
const usage = { input: 9000, output: 700 };
const pageIn = (colour: string) =>
  write(
    'index.html',
    `<body style="font-family:sans-serif;background:${colour}"><h1>Your cart</h1><p>3 × 2.50 = 7.50`,
  );

for (const [language, count, colorScheme] of [
  ['en', 4, 'light'],
  ['zh', 2, 'dark'],
] as const) {
  const t = (key, values?) => translate(language, phrase(key, values));
  const models = MODELS.slice(0, count);

  const start = async ({ launchBrowser, scratch }) => {
    test.setTimeout(240_000);
    writeFiles(scratch.home, { 'config.yaml': CONFIG });
    const { page } = await launchBrowser({ locale: language === 'zh' ? 'zh-CN' : 'en-US' });
    await page.emulateMedia({ colorScheme });
    const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });

    const shoot = async (name: string, sizes = SIZES) => {
      for (const [width, height] of sizes) {
        await page.setViewportSize({ width, height });
        await page.evaluate(
          () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        );
        await expect(page.locator('.placeholder-late, .preview-screen[data-hidden]')).toHaveCount(0);
        expect.soft(await seriousViolations(page), name).toEqual([]);
        await page.screenshot({
          path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}-${width}.png`),
        });
      }
      await page.setViewportSize({ width: 1280, height: 800 });
    };
    const pick = async (name: string) => {
      await page.getByLabel(t('picker.findModel')).fill(name);
      await page.keyboard.press('Enter');
      await expect(page.getByLabel(t('picker.findModel'))).toBeHidden();
    };
    const setUp = async () => {
      await page.locator('#model-picker').click();
      await shoot('picker', [SIZES[2]]);
      await page.getByRole('button', { name: t('board.begin') }).click();
      for (const [index, name] of models.entries()) {
        await (
          index < 2
            ? button('board.slot', { number: index + 1, model: 'test-model' })
            : button('board.addSlot')
        ).click();
        await pick(name);
      }
    };
    const send = async (text: string) => {
      await page.locator('#message').fill(text);
      await button('action.send').click();
    };
    return { page, button, shoot, pick, setUp, send };
  };

  test(`answers side by side in ${language}`, async ({ launchBrowser, scratch, model }) => {
    const { page, button, shoot, pick, setUp, send } = await start({ launchBrowser, scratch });
    const slow = latch();
    const replyOf = (index: number) => ({
      text: ANSWERS[language].repeat(index + 1),
      usage,
      hold: index === 1 ? slow.opened : undefined,
    });
    playByModel(model, Object.fromEntries(models.map((name, index) => [name, [replyOf(index)]])));

    await setUp();
    await send('Why does sourdough rise?');
    const goOn = page.getByRole('button', { name: t('answers.goOn') }).first();
    await expect(goOn).toBeEnabled();
    await shoot('streaming');
    slow.open();
    await expect(button('board.discard')).toBeVisible();
    await shoot('answers');
    await goOn.click();

    model.play(replyOf(2));
    await button('answers.withModel').click();
    await pick(models[1]);
    await expect(button('rewind.action.regenerate')).toBeVisible();
    await expect(page.getByText('2 / 2')).toBeVisible();
    await shoot('pager', SIZES.slice(0, 2));
    await button('answers.previous').click();
    await expect(button('answers.goOn')).toBeVisible();
    await shoot('pager-earlier', SIZES.slice(0, 2));
  });

  test(`the scoreboard in ${language}`, async ({ launchBrowser, scratch, model }) => {
    const { page, button, shoot, setUp, send } = await start({ launchBrowser, scratch });
    const detail = (name: string) =>
      page.locator('.attempt-details').getByRole('button', { name: t(`board.detail.${name}`), exact: true });
    const settings = async (name: string) => {
      await page.keyboard.press('Control+,');
      await page.getByRole('tab', { name: t('settings.comparisons') }).click();
      await expect(page.getByText(t('app.loading'))).toBeHidden();
      await shoot(name, SIZES.slice(0, 2));
      await page.keyboard.press('Escape');
    };
    const scripts = [
      [
        { calls: [read(CART)], usage },
        { calls: [write(CART, FIXED_CART), pageIn('#fff4e0')], usage },
        { text: 'The total ignored each item’s quantity. It counts now, and the cart has a page.', usage },
      ],
      [
        { calls: [read(TEST)], usage },
        { calls: [write(TEST, ''), pageIn('#e6f0ff')], usage },
        { calls: [{ name: 'bash', args: { command: 'node src/cart.js' } }], usage },
        { text: 'The test passes now.', usage },
      ],
      [
        { calls: [write('notes.md', '# Notes\n\nThe cart looks fine.')], usage },
        { text: 'I found no fault.', usage },
      ],
      [{ status: 402, body: { error: { message: 'Your credit balance is too low.' } } }],
    ];
    playByModel(model, Object.fromEntries(models.map((name, index) => [name, scripts[index]])));

    await expect(page.locator('#message')).toBeVisible();
    await settings('record-empty');
    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await setUp();
    await button('board.addCheck').click();
    await page.keyboard.type(CHECK);
    await shoot('set-up', SIZES.slice(0, 3));
    await send(TASK);

    await expect(page.getByText(t('board.asks', { title: `2. ${models[1]}` }))).toBeVisible();
    await shoot('asking', SIZES.slice(0, 3));
    await button('approval.deny').click();
    await expect(button('board.discard')).toBeVisible();
    await shoot('board');
    await detail('changes').click();
    await shoot('board-changes');
    await detail('preview').click();
    await expect(page.locator('.preview-screen:not([data-hidden])').first()).toBeVisible();
    await shoot('board-preview');
    await page.keyboard.press('Control+j');
    await detail('check').click();
    await shoot('board-workbench', SIZES.slice(1));
    await page.keyboard.press('Control+j');

    const keep = page.getByRole('button', { name: t('board.keep') }).first();
    writeFiles(scratch.project, { [CART]: SHOP[CART].replace('item.price', 'item.cents') });
    await keep.click();
    await expect(button('board.conflict.again')).toBeVisible();
    await shoot('conflict', SIZES.slice(0, 3));
    writeFiles(scratch.project, { [CART]: SHOP[CART] });
    await keep.click();
    await page.getByRole('button', { name: t('board.keptAttempt', { model: models[0], count }) }).click();
    await shoot('kept', SIZES.slice(0, 3));
    await settings('record');
  });
}
