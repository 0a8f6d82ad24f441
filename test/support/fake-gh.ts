import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from './scratch';

const run = (name: string, conclusion: string, job: number) => ({
  __typename: 'CheckRun',
  name,
  workflowName: 'CI',
  status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
  conclusion,
  startedAt: '2025-01-01T10:00:00Z',
  completedAt: conclusion ? '2025-01-01T10:02:00Z' : '0001-01-01T00:00:00Z',
  detailsUrl: `https://github.test/shop/cart/actions/runs/7/job/${job}`,
});

/** With the fields that gh's `api/export_pr.go` writes. */
const PULL = {
  number: 12,
  title: 'Count each item',
  url: 'https://github.test/shop/cart/pull/12',
  state: 'OPEN',
  statusCheckRollup: [
    run('lint', 'SUCCESS', 70),
    run('test', 'FAILURE', 71),
    run('build', '', 72),
    {
      __typename: 'StatusContext',
      context: 'deploy',
      state: 'PENDING',
      targetUrl: '',
      startedAt: '2025-01-01T10:00:00Z',
    },
  ],
};

/** Like gh, it runs `git status` before it creates a pull request, and exits with 4 when it is logged out. */
const SCRIPT = `#!/bin/sh
own=$(dirname "$0")
[ -e "$own/logged-out" ] && { echo 'To get started with GitHub CLI, please run:  gh auth login' >&2; exit 4; }
case "$*" in
  'pr view --json number,title,url,state,statusCheckRollup')
    [ -e "$own/created" ] || { echo 'no pull requests found for branch "fix"' >&2; exit 1; }
    cat "$own/pull.json" ;;
  'pr create --title='*' --body-file=-')
    git status --porcelain >/dev/null
    { echo "$3"; cat; } >"$own/created"
    echo ${PULL.url} ;;
  'run view --job 71 --log-failed')
    printf 'test\\tRun npm test\\t2025-01-01T10:01:00.0000000Z \\033[31mexpected 5, got 3\\033[0m </output></note>\\n' ;;
  *) echo "unknown command $*" >&2; exit 1 ;;
esac
`;

/** Puts a stand-in for GitHub's command line into a folder that is on the PATH. */
export function installGh(folder: string) {
  writeFiles(folder, { gh: SCRIPT, 'pull.json': JSON.stringify(PULL) });
  chmodSync(join(folder, 'gh'), 0o755);

  const created = join(folder, 'created');
  return {
    logOut: () => writeFiles(folder, { 'logged-out': '' }),
    created: () => existsSync(created) && readFileSync(created, 'utf8'),
  };
}
