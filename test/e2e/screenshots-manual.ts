import { join } from 'node:path';
import { writeFiles } from '../support/scratch';
import { BAKERY_CONFIG, doBakeryJob, makeBakery } from './support/bakery-job';
import { cameraFor } from './support/camera';
import { test } from './support/fixtures';

// Each pane of the workbench. `job-comment-*-light-1440.png` is the picture at the top of each README.
for (const language of ['en', 'zh'] as const) {
  test(`a whole job in ${language}`, async ({ launchDesktop, scratch, model }) => {
    test.slow();
    const folder = join(scratch.root, 'bakery');
    makeBakery(folder);
    writeFiles(scratch.home, {
      'config.yaml': `${BAKERY_CONFIG}models: { test-model: { price: { input: 3, output: 15 } } }\n`,
      'desktop.json': JSON.stringify({
        version: 1,
        window: { x: 0, y: 0, width: 1440, height: 900, isMaximized: false },
        preferences: { language },
      }),
    });
    writeFiles(scratch.userHome, { '.bashrc': String.raw`PS1='\W $ '` });

    const { app, page } = await launchDesktop({ env: { SHELL: '/bin/bash' } });
    const photograph = cameraFor(app, page, language);
    const onStage = (name: string) => page.mouse.move(0, 0).then(() => photograph(`job-${name}`));
    await doBakeryJob({ page, model, folder, language, onStage });
  });
}
