import { existsSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startEngine } from '../../support/engine';
import { FUZZ } from '../../support/fuzz';
import { makeRepository } from '../../support/git';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

const PACKAGES = [
  'project/node_modules/@scope/pkg',
  'project/.venv/lib/site-packages/pkg',
  'user-home/.nvm/lib/node_modules/pkg',
];
const PLACES = [
  'project',
  'project',
  'project/.claude',
  'extra',
  'elsewhere',
  'home',
  'user-home',
  'user-home/Documents',
  'user-home/notes',
  'user-home/.config/app',
  'user-home/.config/allowed',
  'user-home/.mozilla',
  'project/node_modules',
  ...PACKAGES,
  'user-home/.nvm/versions/node',
  'user-home/.pyenv/lib/test',
];
const FOLDERS = [
  'src',
  'a b',
  'private',
  'drafts',
  'fixtures',
  '.ssh',
  '.aws',
  'credentials',
  '.venv',
  '文档',
];
const NAMES = [
  'a.txt',
  'b.csv',
  '.env',
  '.ENV.local',
  '.env.example',
  'id_rsa',
  'talk.key',
  'secrets.yaml',
  'x.bak',
  '.npmrc',
];

const CONFIG = `
fileHistory: false
permissions:
  deny: ['Read(private/**)', 'Read(*.bak)', 'Read(~/notes/src/**)']
  ask: ['Read(drafts)']
  allow: ['Read(~/notes/**)', 'Read(~/.config/allowed/**)']
  notSecret: [fixtures]
  additionalDirectories: [../extra]
`;

const file = fc.record({
  folders: fc.array(fc.constantFrom(...FOLDERS), { maxLength: 2 }),
  name: fc.constantFrom(...NAMES),
  isLinked: fc.boolean(),
  isWrittenLater: fc.boolean(),
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  'in auto, read_file, grep and a sandboxed cat show the same files',
  async () => {
    const { root, project, calls, call } = await startEngine({
      mode: 'auto',
      config: `${CONFIG}maxParallelCalls: 8\n`,
    });
    // The places take turns, so that a small sample reaches them all.
    const sample = fc
      .sample(file, { ...FUZZ, numRuns: Math.ceil(FUZZ.numRuns / 50) * PLACES.length })
      .map((each, index) => ({
        ...each,
        route: join(PLACES[index % PLACES.length], ...each.folders, each.name),
      }));
    const files = [...new Map(sample.map((each) => [each.route, each])).values()];
    mkdirSync(join(root, 'extra'));
    for (const folder of PACKAGES) writeFiles(root, { [`${folder}/package.json`]: '{}' });

    // Each is reached by its own path or through a link in the folder, and half of the folder's are committed.
    const paths = files.map(({ route, isLinked, isWrittenLater }, index) => {
      writeFiles(root, { [route]: `mark-${index}-\n` });
      if (isWrittenLater) utimesSync(join(root, route), new Date(), new Date(Date.now() + 60_000));
      if (index === files.length >> 1) makeRepository(project);
      if (!isLinked) return join(root, route);

      const link = join(project, 'links', String(index));
      if (!existsSync(dirname(link))) mkdirSync(dirname(link));
      symlinkSync(join(root, route), link);
      return link;
    });
    const shownBy = (results: { output: string }[]) =>
      files
        .filter((_, index) => results.some(({ output }) => output.includes(`mark-${index}-`)))
        .map(({ route }) => route);

    const read = shownBy(
      await calls(...paths.map((path) => ({ name: 'read_file', args: { file_path: path } }))),
    );
    const tops = [root, ...new Set(PLACES)].map((place) => (place === root ? root : join(root, place)));
    const searched = shownBy(
      await calls(...tops.map((path) => ({ name: 'grep', args: { pattern: 'mark', path } }))),
    );
    const named = shownBy(
      await calls(...paths.map((path) => ({ name: 'grep', args: { pattern: 'mark', path } }))),
    );

    writeFiles(project, { list: paths.join('\0'), 'run.sh': 'xargs -0 cat < list 2>/dev/null; true' });
    const printed = shownBy([await call('bash', { command: 'bash run.sh' })]);

    expect({ searched, named, printed }).toEqual({ searched: read, named: read, printed: read });
    expect(read.length).toBeGreaterThan(files.length / 20);
    expect(read.length).toBeLessThan(files.length / 2);
  },
);
