import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { phrase, translate } from '../../resources/translations';
import { installGh } from '../support/fake-gh';
import { git, makeRepository } from '../support/git';
import { writeFiles } from '../support/scratch';
import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';

/** Photographs the terminal and git, and then both at a phone's size. */
for (const language of ['en', 'zh'] as const) {
  test(`terminal and git screens in ${language}`, async ({
    launchDesktop,
    launchDaemon,
    openOnPhone,
    scratch,
    model,
  }) => {
    test.setTimeout(150_000);
    const { root, project, home, userHome } = scratch;
    makeRepository(project);
    git(root, 'init', '--bare', 'remote.git');
    git(project, 'remote', 'add', 'origin', join(root, 'remote.git'));
    git(project, 'push', 'origin', 'main', 'main:release');
    git(project, 'switch', '--create', 'fix-cart');
    installGh(join(root, 'bin'));
    writeFiles(project, {
      '.env': 'A=1\n',
      'NOTES.md': '# Notes\n',
      '.git/hooks/pre-commit': '#!/bin/sh\necho "src/cart.js:3 Missing semicolon"; false',
    });
    chmodSync(join(project, '.git/hooks/pre-commit'), 0o755);
    writeFiles(userHome, { '.bashrc': "PS1='\\[\\e[34m\\]\\W\\[\\e[m\\] $ '" });
    writeFiles(home, {
      'desktop.json': JSON.stringify({ version: 1, preferences: { language } }),
      'preferences.json': JSON.stringify({ version: 1, language }),
    });

    const env = {
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      PATH: join(root, 'bin') + delimiter + process.env.PATH,
    };
    const { app, page } = await launchDesktop({ env });
    const t = (key, values?) => translate(language, phrase(key, values));
    const button = (key, values?, on = page) => on.getByRole('button', { name: t(key, values), exact: true });
    const message = page.locator('#message');
    const shoot = cameraFor(app, page, language);

    await button('folder.choose').click();
    await page.getByLabel(t('folder.path')).fill(project);
    await button('folder.use').click();

    await message.fill('!echo "// 购物车" >> src/cart.js; git status -s; ls missing');
    await message.press('Enter');
    await expect(page.getByRole('figure')).toBeVisible();
    await message.fill('!echo Listening on 5173; sleep 100');
    await message.press('Enter');
    await button('terminal.show').click();
    await expect(page.locator('.xterm-rows')).toContainText('5173');
    await message.fill('!npm test');
    await button('git.branch', { name: 'fix-cart' }).click();
    await expect(page.getByText('origin/release')).toBeVisible();
    await shoot('terminal');

    model.play({ text: 'Count each item in the total' });
    await button('git.beginCommit').click();
    await button('terminal.interrupt').click();
    await page.getByRole('button', { name: new RegExp(`^${t('changes.modified')}`) }).click();
    await button('git.commit', { count: 2 }).click();
    await expect(button('git.skipHooks')).toBeVisible();
    await shoot('commit');

    await button('git.skipHooks').click();
    await button('git.beginPull').click();
    await button('git.openPull').click();
    await button('git.scope.uncommitted').click();
    await page.getByRole('menuitemradio', { name: t('git.scope.branch') }).click();
    await expect(button('git.fix')).toBeVisible();
    await shoot('pull-request');

    const phone = await openOnPhone((await launchDaemon({ env })).url);
    const snap = (name: string) =>
      phone.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, `phone-${name}-${language}.png`) });
    await button('sidebar.toggle', undefined, phone).click();
    await phone.locator('.session-open').click();
    await expect(button('git.branch', { name: 'fix-cart' }, phone)).toBeVisible();
    await snap('chat');
    await button('workbench.toggle', undefined, phone).click();
    await phone.getByRole('tab', { name: t('terminal.title') }).click();
    await expect(phone.locator('.xterm-rows')).toContainText('project $');
    await snap('terminal');
    await phone.getByRole('tab', { name: t('changes.title') }).click();
    await button('git.beginCommit', undefined, phone).click();
    await expect(button('git.fix', undefined, phone)).toBeVisible();
    await snap('commit');
  });
}
