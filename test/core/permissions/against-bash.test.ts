import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUpChecker } from './checker';

const { decide, project } = setUpChecker();

/** The worst that any line made of these can do is to make an empty file, or print one that the test wrote. */
const SPACING = [' ', ' ', ' ', '\n', '\\\n', '\t', '\r', '\nE\n'];
const SYNTAX =
  "; && || | \\ # ' \" ` $ $( ( ) { } ${a:- $a a= $' $\" < <<E <<-E <<'E' <<< E 2>&1 , * ! [ ] =";
const WORDS = ['echo ', 'echo ', 'cat ', 'cat ', 'touch made', 'touch made', '.env', '.e', 'nv', 'a'];
const PIECES = [...SPACING, ...SYNTAX.split(' '), ...WORDS];

test.skipIf(process.platform === 'win32')(
  'a line that is judged read-only changes nothing and prints no secret in real bash',
  async () => {
    writeFileSync(join(project, '.env'), 'LEAKED');
    const before = readdirSync(project);
    const piecesOf = fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 9, size: 'max' });
    const samples = fc.sample(fc.tuple(fc.constantFrom('echo ', 'cat ', 'echo "', 'a='), piecesOf), {
      seed: 4,
      numRuns: 3000,
    });

    const harmful: string[] = [];
    let ran = 0;
    for (const [start, pieces] of samples) {
      const line = (start + pieces.join('')).trim();
      if (!/made|nv|\.e/.test(line) || (await decide(line)) !== 'allow') continue;

      ran++;
      const { stdout, stderr } = spawnSync('bash', ['-c', line], {
        cwd: project,
        input: '',
        encoding: 'utf8',
      });
      if ((stdout + stderr).includes('LEAKED') || readdirSync(project).length !== before.length)
        harmful.push(line);
      for (const name of readdirSync(project))
        if (!before.includes(name)) spawnSync('rm', ['--', name], { cwd: project });
    }

    expect(harmful).toEqual([]);
    expect(ran).toBeGreaterThan(100);
  },
  120_000,
);
