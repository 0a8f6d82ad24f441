import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { clickMenu } from './support/menu';
import { editorOn } from './support/workflow-editor';

const COUNT = `title: Count the lines of each note
description: Finds the notes, counts the lines of each, and gives the counts as a list.
nodes:
  find: {type: search, with: {pattern: 'notes/*.txt'}, at: [0, 0]}
  pattern: {type: input, with: {default: '.', description: Only lines that match are counted.}, at: [0, 230]}
  each:
    type: loop
    label: For each note
    from: {items: find.files, result: count.stdout}
    at: [250, 0]
    nodes:
      count:
        type: program
        with: {program: grep, args: [-c, '{{text}}', '{{file}}']}
        from: {text: pattern.value, file: each.item}
        at: [130, 70]
  mark: {type: tool, tool: write_file, with: {file_path: last.txt}, from: {content: pattern.value}, at: [250, 330]}
  counts: {type: output, from: {value: each.results}, at: [770, 0]}
`;

for (const language of ['en', 'zh'] as const) {
  test(`workflow screens in ${language}`, async ({ launchDesktop, scratch }) => {
    test.setTimeout(240_000);
    writeFiles(scratch.home, { 'desktop.json': JSON.stringify({ version: 1, preferences: { language } }) });
    writeFiles(scratch.project, {
      '.cairn/workflows/count.yaml': COUNT,
      '.cairn/workflows/broken.yaml': 'nodes:\n  a: {type: nothing}',
      'notes/a.txt': 'one\ntwo\n',
      'notes/b.txt': '',
    });

    const schedule = {
      id: '0123abcd',
      title: 'Weekly count',
      when: { cron: '0 9 * * 1', timeZone: 'UTC' },
      action: { workflow: 'count', inputs: {} },
      folder: scratch.project,
      mode: 'normal',
      model: null,
      isPaused: true,
      nextAt: null,
      plannedAt: '2025-01-01T00:00:00Z',
      history: [],
    };
    writeFiles(scratch.home, {
      'schedules/schedules.json': JSON.stringify({ version: 1, schedules: [schedule] }),
    });

    const { app, page } = await launchDesktop();
    const t = (key) => translate(language, phrase(key));
    const { button, select, connect, run } = editorOn(page);
    const shoot = cameraFor(app, page, language);

    await clickMenu(app, 'workflows');
    await button(t('folder.choose')).click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await page.keyboard.press('Enter');
    await page.getByRole('article', { name: 'broken' }).waitFor();
    await shoot('workflow-library');

    await page
      .getByRole('article', { name: /^Count/ })
      .getByRole('button', { name: t('library.open') })
      .click();
    await connect('find.files', 'each.until');
    await select('count');
    await shoot('workflow-flaws');
    await button(t('action.undo')).click();

    await button(t('run.run')).click();
    await page.locator('.flow-run-form .is-minor').click();
    await page.getByRole('menuitemradio').last().click();
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `workflow-start-${language}.png`) });
    await page.getByRole('button', { name: t('run.start'), exact: true }).click();
    await expect(run).toContainText(t('runStatus.failed'));
    await clickMenu(app, 'toggle-sidebar');
    await page.waitForFunction(() => !document.querySelector('.side-sidebar'));
    await button(t('editor.fit')).click();
    await shoot('workflow-run');

    await button(t('run.changeInputs')).click();
    await page.getByRole('dialog').getByLabel('pattern').fill('one');
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `workflow-inputs-${language}.png`) });
    await page.getByRole('button', { name: t('run.resumeWith') }).click();
    await page.getByRole('radio').first().waitFor();
    await select('mark');
    await shoot('workflow-repeat');
    await page.getByRole('radio', { name: t('resume.choice.keep') }).check();
    await button(t('question.send')).click();
    await expect(run).toContainText(t('runStatus.failed'));
    await shoot('workflow-reused');

    await page.setViewportSize({ width: 390, height: 780 });
    await button(t('editor.fit')).click();
    await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `workflow-phone-${language}.png`) });

    await page.setViewportSize({ width: 960, height: 640 });
    await button(t('editor.back')).click();
    for (const action of ['rename', 'delete']) {
      await page
        .getByRole('article', { name: /^Count/ })
        .getByRole('button', { name: t('editor.more') })
        .click();
      await page.getByRole('menuitem', { name: t(`action.${action}`) }).click();
      await page.getByRole('dialog').waitFor();
      await page.screenshot({
        path: join(process.env.CAIRN_SCREENSHOTS, `workflow-${action}-${language}.png`),
      });
      await page.getByRole('dialog').locator('[type=submit]').click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
  });
}
