import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

/** Photographs the Schedules tab. */
for (const language of ['en', 'zh'] as const) {
  test(`schedules in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(150_000);
    writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, preferences: { language } }) });

    const { app, page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const button = (key) => page.getByRole('button', { name: t(key), exact: true }).first();
    const shoot = cameraFor(app, page, language);

    await button('automations.title').click();
    await button('schedule.new').click();
    await page
      .getByLabel(t('schedule.field.prompt'), { exact: true })
      .fill('Update the dependencies, and run the tests');
    await page.getByLabel(t('schedule.field.repeat')).selectOption('weekly');
    await expect(page.locator('.schedule-preview small')).toBeVisible();
    await shoot('schedule-form');
    await button('action.cancel').click();

    const stored = JSON.parse(
      readFileSync(join(import.meta.dirname, '../fixtures/v1/schedules.json'), 'utf8'),
    );
    const [waiting, paused] = stored.schedules;
    const past = { nextAt: new Date().toISOString(), plannedAt: new Date().toISOString() };
    const history = ['skipped', 'interrupted'].map((status) => ({
      id: status,
      status,
      startedAt: past.nextAt,
      dueAt: past.nextAt,
    }));
    const usual = {
      ...waiting,
      ...past,
      id: '00000000',
      title: '',
      model: null,
      folder: scratch.project,
      history,
    };
    model.play({ text: 'Done.' });
    writeFiles(scratch.home, {
      'schedules/schedules.json': JSON.stringify({
        schedules: [paused, { ...waiting, ...past, history: [] }, usual],
      }),
    });
    await expect(page.getByRole('article').first()).toContainText(t('schedule.status.finished'));
    await page.locator('summary').click();
    await shoot('schedules');

    await button('schedule.edit').click();
    await page.setViewportSize({ width: 390, height: 1100 });
    await expect(page.locator('.schedule-preview small')).toBeVisible();
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `schedules-${language}-phone.png`) });
  });
}
