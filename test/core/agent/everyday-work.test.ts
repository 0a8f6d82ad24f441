import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import type { Approve } from '../../../core/permissions/approval-broker';
import { startEngine } from '../../support/engine';
import { missingPrograms } from '../../support/programs';

const files = {
  '.env': 'KEY=1',
  '.gitignore': '.env\n.venv\n.worktrees\n',
  'package.json': JSON.stringify({ scripts: { test: 'node -p 6*7' } }),
};

test.skipIf(missingPrograms('bwrap', 'socat', 'python3'))(
  'in auto mode, scripts, tests and commits go through with no question',
  async () => {
    const approve = vi.fn<Approve>(async () => ({ decision: 'deny' }));
    const { call, project } = await startEngine({ mode: 'auto', files, host: { approve } });
    const git = (line: string) => execFileSync('git', line.split(' '), { cwd: project, encoding: 'utf8' });
    const bash = async (command: string) => (await call('bash', { command })).output;
    for (const line of ['init -q', 'config user.name Tester', 'config user.email tester@example.test'])
      git(line);

    await bash('python3 -m venv --without-pip .venv && source .venv/bin/activate');
    expect(await bash("python - <<'EOF' 2>&1 | tail -1\nimport sys\nprint(sys.prefix)\nEOF")).toMatch(
      /\.venv$/,
    );
    expect(await bash('log=$(mktemp); npm test > "$log"; tail -1 "$log"; rm "$log"')).toBe('42');

    await bash('git add -A && git commit -m "$(cat <<\'EOF\'\n第一次\nEOF\n)"');
    await bash('git worktree add .worktrees/fix -b fix && cd .worktrees/fix');
    await bash("echo a > 说明.md && git add -A && git commit -F - <<'EOF'\nSecond\nEOF");

    expect(approve).not.toHaveBeenCalled();
    expect(git('log --format=%s fix')).toBe('Second\n第一次\n');
  },
  60_000,
);
