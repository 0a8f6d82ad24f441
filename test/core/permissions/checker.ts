import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Keeper } from '../../../core/features/history/keeper';
import { lossesOf } from '../../../core/permissions/cover';
import { judge, type Policy } from '../../../core/permissions/policy';
import { touchesOf } from '../../../core/permissions/touches';
import { makeScratch, writeFiles } from '../../support/scratch';

const FILES = `README.md package.json tsconfig.json Makefile .gitignore .env .env.example src/index.ts src/app.ts
  src/lib/util.ts test/app.test.ts docs/guide.md data.csv app.log dist/bundle.js node_modules/left-pad/index.js
  .git/HEAD .git/config .git/hooks/pre-commit.sample`;

export const AUTO: Partial<Policy> = { mode: 'auto', isSandboxed: true };

/** A project and a user's home on disk, and a way to judge commands there. It never runs one. */
export function setUpChecker({ fileHistory = false } = {}) {
  const scratch = makeScratch(
    Object.fromEntries([...FILES.split(/\s+/), 'my notes.txt'].map((name) => [name, 'text\n'])),
  );
  const { root, project, home } = scratch;
  const userHome = join(root, 'users', 'me');

  writeFiles(userHome, {
    '.ssh/id_rsa': 'key',
    '.aws/credentials': 'key',
    '.bashrc': 'text',
    'notes.txt': 'text',
  });
  writeFiles(project, { '.gitignore': 'dist\n', 'dist/bundle.js': 'text\n' });
  mkdirSync(home);
  mkdirSync(join(root, 'elsewhere'));
  symlinkSync('.env', join(project, 'notes-link'));
  symlinkSync(join(root, 'elsewhere'), join(project, 'outside'));
  afterAll(scratch.remove);

  const { calls } = new Keeper({ home } as any);
  const lists = {
    allow: [],
    ask: [],
    deny: [],
    network: [],
    notSecret: [],
    links: [],
    toolchains: [],
    readable: [],
    gitHelpers: [],
  };
  const base: Policy = {
    ...lists,
    mode: 'normal',
    isSandboxed: false,
    keepsHistory: fileHistory,
    folders: [],
    workspace: project,
    project,
    home,
    userHome,
  };

  const verdict = async (line: string, changes: Partial<Policy> = {}, effect = {}) => {
    const policy = { ...base, ...changes };
    const command = { line, cwd: policy.workspace, dialect: 'bash' as const, ...effect };
    const touches = await touchesOf({ command }, policy);

    const { workspace, folders, isSandboxed } = policy;
    const config = { fileHistory, fileHistoryMegabytes: 16 } as any;
    const gaps = await calls.estimate(
      { workspace, config },
      { effects: { command }, touches, folders, isSandboxed },
    );
    return judge(policy, 'bash', [...touches, ...lossesOf(gaps, workspace)]);
  };
  const decide = async (...args: Parameters<typeof verdict>) => (await verdict(...args)).decision;

  /** The lines that get one of these decisions. */
  const those = async (lines: string[], decisions: string[], changes: Partial<Policy> = {}) => {
    const found: string[] = [];
    for (const line of lines) if (decisions.includes(await decide(line, changes))) found.push(line);
    return found;
  };
  return { ...scratch, userHome, base, verdict, decide, those };
}
