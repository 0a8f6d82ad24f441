import { Jimp } from 'jimp';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test("an image that the model has read shows in its call's line, also after a reload", async ({
  launchBrowser,
  model,
  scratch,
}, testInfo) => {
  const chart = new Jimp({ width: 900, height: 500, color: 0xf3f4f8ff });
  for (const [index, height] of [150, 260, 210, 420].entries())
    chart.composite(new Jimp({ width: 140, height, color: 0x4557d6ff }), 80 + index * 200, 470 - height);

  writeFiles(scratch.project, { 'chart.png': await chart.getBuffer('image/png') });
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions:\n  mode: bypass\n' });
  const file_path = `${scratch.project}/chart.png`;
  model.play(
    { calls: [{ name: 'read_file', args: { file_path } }] },
    { text: 'The last bar is the tallest.' },
  );

  const { page } = await launchBrowser();
  const { send, chat } = partsOf(page);
  const expectImage = async () => {
    await expect(chat).toContainText('The last bar is the tallest.');
    await chat.getByRole('button', { name: /chart\.png/ }).click();
    await expect(chat.getByRole('img', { name: 'chart.png' })).toHaveJSProperty('naturalWidth', 900);
  };

  await send('What does the chart show?');
  await expectImage();
  await page.screenshot({ path: testInfo.outputPath('image.png') });

  await page.reload();
  await expectImage();
});
