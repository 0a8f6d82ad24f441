import { cameraFor } from './support/camera';
import { expect, test } from './support/fixtures';
import { buildWithFeed, NEW_PROGRAM, startFeed } from './support/release-feed';

for (const locale of ['en-US', 'zh-CN'])
  test(`updates in ${locale}`, async ({ launchDesktop, scratch }) => {
    const feed = await startFeed('1.3.0');
    const { appPath, env } = buildWithFeed(scratch.root, feed.url);
    const { app, page } = await launchDesktop({ appPath, env, locale });
    const shoot = cameraFor(app, page, locale.slice(0, 2));
    const next = page.locator('.updates-version button');

    await page.getByRole('button', { name: /^(Settings|设置)$/ }).click();
    await page.getByRole('tab').last().click();
    feed.program = 'spoilt';
    await next.click();
    await page.getByRole('button', { name: /^(Download|下载)$/ }).click();
    await expect(page.getByRole('alert')).toBeVisible();
    await shoot('updates-damaged');

    Object.assign(feed, { program: NEW_PROGRAM, stalls: true, requests: [] });
    await next.click();
    await expect.poll(() => feed.requests).toHaveLength(2);
    await shoot('updates-downloading');
    await next.click();
    await expect(next).toHaveText(/Download|下载/);

    feed.stalls = false;
    await next.click();
    await expect(next).toHaveText(/Restart|重启/);
    await shoot('updates-ready');

    await page.keyboard.press('Escape');
    await shoot('updates-notice');
    feed.close();
  });
