import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { seriousViolations } from './support/accessibility';
import { expect, test } from './support/fixtures';
import { fixTheCart, TASK } from './support/shop';

/** Photographs each screen of the real window, native dialog included, into the folder that CAIRN_SCREENSHOTS names. */
const FOLDER = process.env.CAIRN_SCREENSHOTS;
const [WIDTH, HEIGHT] = (process.env.CAIRN_SCREENSHOT_SIZE ?? '1280x820').split('x').map(Number);

const TASKS = {
  en: ['What does a cairn mark?', TASK],
  zh: ['石堆是用来标记什么的？', '购物车测试失败了，找出原因并修复。'],
};

/** What the approvals' screens ask for, in order. */
const TIDYING = {
  moves: [
    { from: 'debug.log', to: 'logs/debug.log' },
    { from: 'test', to: 'src/test' },
    { from: 'AGENTS.md', to: 'NOTES.md' },
  ],
};
const PLANS = {
  en: '## Fix the total\n\n`total` ignores the quantity.\n\n1. Multiply by **quantity** in `src/cart.js`\n2. Add a test for an empty cart\n3. Run `node test/cart.test.js`',
  zh: '## 修正合计\n\n`total` 忽略了数量。\n\n1. 在 `src/cart.js` 中乘以**数量**\n2. 为空购物车添加测试\n3. 运行 `node test/cart.test.js`',
};

for (const language of ['en', 'zh'] as const) {
  for (const theme of ['light', 'dark']) {
    test(`screens in ${language}, ${theme}`, async ({ launchDesktop, display, scratch, model }) => {
      const t = (key) => translate(language, phrase(key));
      const folder = join(scratch.root, 'shop');
      renameSync(scratch.project, folder);
      mkdirSync(FOLDER, { recursive: true });

      const window = { x: 0, y: 0, width: WIDTH, height: HEIGHT, isMaximized: false };
      writeFiles(scratch.home, {
        'config.yaml': `detectLocalServers: false\nmodels: { test-model: { price: { input: 3, output: 15 } } }\n`,
        'desktop.json': JSON.stringify({ version: 1, window, preferences: { theme, language } }),
      });

      // A bare X display has no desktop to choose a font or a theme for native widgets.
      writeFiles(scratch.root, { 'gtk-3.0/settings.ini': '[Settings]\ngtk-font-name=Inter 10\n' });
      const env = { XDG_CONFIG_HOME: scratch.root, GTK_THEME: `Adwaita:${theme}` };
      const { page } = await launchDesktop({ isBare: true, env });
      const button = (key) => page.getByRole('button', { name: t(key), exact: true });
      const shoot = async (name) => {
        // Pixels give no signal that they have been painted.
        await page.mouse.move(0, 0);
        await page.waitForTimeout(600);
        expect.soft(await seriousViolations(page), name).toEqual([]);
        const file = join(FOLDER, `${name}-${language}-${theme}.png`);
        execFileSync('import', [
          '-display',
          display.name,
          '-window',
          'root',
          '-crop',
          `${WIDTH}x${HEIGHT}+0+0`,
          '+repage',
          file,
        ]);
      };
      const send = async (text) => {
        await page.locator('#message').fill(text);
        await button('action.send').click();
      };

      await expect(button('tour.take')).toBeVisible();
      await shoot('first-run');

      await page.getByRole('radio', { name: 'Kimi' }).check();
      await shoot('region');
      await page.getByRole('radio', { name: t('setup.custom') }).check();
      await page.getByLabel(t('setup.baseUrl')).fill(model.url);
      await page.getByLabel(t('setup.key')).fill(model.env().CAIRN_API_KEY);
      await button('setup.test').click();
      await page.getByRole('combobox', { name: t('setup.model') }).selectOption('test-model');
      await button('setup.start').click();
      await expect(page.locator('#message')).toBeVisible();
      await shoot('empty');

      model.play({ status: 401 }, ...fixTheCart(language).map((reply) => ({ ...reply, frameDelayMs: 25 })));
      await send(TASKS[language][0]);
      await expect(button('action.retry')).toBeVisible();
      await shoot('error');

      await button('sidebar.new').click();
      await button('folder.choose').click();
      await page.getByLabel(t('folder.path')).fill(folder);
      await shoot('folder');
      await button('folder.use').click();
      await expect(page.getByTitle(folder)).toBeVisible();
      await send(TASKS[language][1]);

      const dialog = await display.waitForDialog();
      display.xdotool(
        'windowmove',
        dialog.id,
        Math.round((WIDTH - dialog.width) / 2),
        Math.round(HEIGHT * 0.45),
      );
      await shoot('dialog');
      await display.clickDialogButton(3, 4);
      await shoot('review');
      await button('approval.once').click();

      await display.clickDialogButton(1, 4);
      await display.clickDialogButton(3, 4);

      await shoot('busy');
      await button('approval.deny').click();

      await page.locator('.timeline-row', { hasText: 'edit_file' }).click();
      await shoot('done');

      await button('settings.title').click();
      await shoot('settings');
      await page.getByRole('tab', { name: t('settings.permissions') }).click();
      await shoot('permissions');

      await page.getByRole('tab', { name: t('settings.routing') }).click();
      await button('routing.addFallback').click();
      await page.locator('.model-row > input').first().fill('other-model');
      await button('action.save').click();
      await shoot('routing');
      await page.keyboard.press('Escape');

      const call = (name, args) => ({ calls: [{ name, args }] });
      const chooseMode = async (mode) => {
        await page.locator('.composer-bar > [class*=mode-]').click();
        await page.getByRole('menuitemradio', { name: new RegExp(`^${t(`mode.${mode}`)}`) }).click();
      };
      model.play(
        call('move_files', TIDYING),
        call('bash', { command: 'ls src && mkdir -p out && node test/cart.test.js | tail -n 3' }),
        { text: TASKS[language][1] },
        call('submit_plan', { plan: PLANS[language] }),
        { text: TASKS[language][1] },
      );
      await send(TASKS[language][1]);
      await display.waitForDialog();
      await shoot('move-dialog');
      await display.clickDialogButton(3, 4);
      await shoot('move');
      await button('approval.deny').click();

      await display.clickDialogButton(3, 4);
      await shoot('parts');
      await button('approval.always').click();
      await shoot('rules');
      await button('approval.session').click();
      await expect(button('action.stop')).toBeHidden();

      await chooseMode('plan');
      await send(TASKS[language][1]);
      await page.getByLabel(t('plan.mode')).selectOption('auto');
      await shoot('plan');
      await button('plan.accept').click();
      await shoot('auto');

      await button('settings.title').click();
      await page.getByRole('tab', { name: t('settings.permissions') }).click();
      await page.getByLabel(t('network.host')).fill('*.example.com');
      await button('network.add').click();
      await button('grants.edit').last().click();
      await shoot('grants');
      await page.locator('.audit-path').scrollIntoViewIfNeeded();
      await shoot('hosts');
      await page.keyboard.press('Escape');

      model.play({ status: 500 }, { status: 500 }, { status: 429, headers: { 'retry-after': '25' } });
      await page
        .locator('input[type=file]')
        .setInputFiles(join(import.meta.dirname, '../../resources/icons/icon.png'));
      await shoot('attached');
      await send(TASKS[language][0]);
      await expect(page.getByRole('timer')).toContainText('429');
      await shoot('retry');
      await page.locator('.cost').last().click();
      await shoot('cost');
    });
  }
}
