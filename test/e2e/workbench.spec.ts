import { join } from 'node:path';
import { git } from '../support/git';
import { missingPrograms } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { BAKERY_CONFIG, doBakeryJob, makeBakery } from './support/bakery-job';
import { expect, test } from './support/fixtures';

test('a page is asked for, seen, commented on, fixed, tested and committed without leaving the app', async ({
  launchDesktop,
  scratch,
  model,
}) => {
  const missing = missingPrograms('bwrap', 'socat');
  test.skip(Boolean(missing), missing);

  const folder = join(scratch.root, 'bakery');
  makeBakery(folder);
  writeFiles(scratch.home, { 'config.yaml': BAKERY_CONFIG });
  const { page } = await launchDesktop({ env: { SHELL: '/bin/bash' } });
  await doBakeryJob({ page, model, folder });

  expect(model.requests[2].text).toMatch(/Make this green[^]*Selector: .*button/);
  expect(git(folder, 'show', '--name-only', '--format=%s')).toBe(
    'Add the bakery page\n\nindex.html\nstyle.css',
  );
  expect(git(folder, 'show', 'HEAD:style.css')).toContain('#2f6b45');
  expect(git(folder, 'status', '--porcelain')).toBe('');
});
