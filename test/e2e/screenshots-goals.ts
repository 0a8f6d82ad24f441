import { join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { DONE, PROJECT } from '../support/goal-project';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

const write = (file_path: string, content: string) => ({ name: 'write_file', args: { file_path, content } });
const verdict = (isMet: boolean) => ({
  text: JSON.stringify({
    findings: [
      { criterion: 'Covers all four regions', isMet: true, evidence: 'report.md has a section for each.' },
      {
        criterion: 'Names a source for each figure',
        isMet,
        evidence: 'The table for the north cites sales.csv.',
      },
    ],
  }),
});

/** Photographs the goal's control, its cards, and a schedule's form. */
for (const language of ['en', 'zh'] as const)
  test(`goals in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.setTimeout(400_000);
    writeFiles(scratch.project, { ...PROJECT, 'package.json': '{"scripts":{"test":"sh check.sh"}}' });
    writeFiles(scratch.home, {
      'config.yaml':
        'detectLocalServers: false\nmemory: { extract: false, summaries: false }\npermissions: { mode: edits }\n',
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
    });
    const read = { calls: [{ name: 'read_file', args: { file_path: 'tests/answer.sh' } }] };
    model.play(
      DONE,
      DONE,
      read,
      { calls: [write('tests/answer.sh', 'true\n'), write('tests/empty.sh', 'true\n')] },
      DONE,
    );
    model.play(
      { calls: [write('report.md', '# Sales\n')] },
      DONE,
      verdict(false),
      { calls: [write('sources.md', 'sales.csv\n')] },
      DONE,
      verdict(true),
    );

    const { app, page } = await launchDesktop();
    const t = (key, values?) => translate(language, phrase(key, values));
    const button = (key, values?) => page.getByRole('button', { name: t(key, values), exact: true });
    const camera = cameraFor(app, page, language);
    const resize = async (size: number[]) => {
      await app.evaluate(({ BrowserWindow }, [width, height]) => {
        const [window] = BrowserWindow.getAllWindows();
        window.setMinimumSize(300, 300);
        window.setContentSize(width, height);
      }, size);
      await page.waitForFunction((width) => innerWidth === width, size[0]);
    };
    const shoot = async (name: string) => {
      await resize([390, 800]);
      await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `${name}-${language}-390.png`) });
      await camera(name);
    };
    const sees = (text: string) => expect(page.getByText(text).first()).toBeVisible({ timeout: 90_000 });

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(scratch.project);
    await button('folder.use').click();
    await button('goal.button').click();
    await sees(t('goal.field.suggest', { command: 'npm test' }));
    await shoot('goal-dialog');

    await button('goal.field.suggest', { command: 'npm test' }).click();
    await page.getByLabel(t('goal.field.maxRounds')).fill('2');
    await button('goal.save').click();
    await page.locator('#message').fill('Fix the answer');
    await button('action.send').click();
    await sees(t('goal.roundLimit', { count: 2, limit: 2 }));
    await shoot('goal-paused');

    await button('action.continue').click();
    await sees(t('goal.testsChanged.why'));
    await shoot('goal-flagged');

    await page
      .locator('#message')
      .fill('/goal criteria report.md covers all four regions, and names a source for each figure');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('heading', { name: t('goal.status.opinion') })).toBeVisible({
      timeout: 90_000,
    });
    await shoot('goal-criteria');

    await page.locator('#message').fill('/schedules ');
    await page.keyboard.press('Enter');
    await button('schedule.new').click();
    await page.getByLabel(t('goal.kind')).selectOption('command');
    await shoot('goal-schedule');
  });
