import { hasFlag } from './arguments';
import type { Usage, UsageTable } from './read-only';

/** Git's subcommands that only read. A revision is judged as a path would be, which is harmless and catches real ones. */

const files = (flags = '', more: Partial<Usage> = {}): Usage => ({ flags, operands: 'files', ...more });
const names = (flags = ''): Usage => ({ flags, operands: 'names' });
const text = (flags = '', more: Partial<Usage> = {}): Usage => ({ flags, operands: 'text', ...more });
const bare = (flags = ''): Usage => ({ flags, operands: 'none' });

const DIFF = `-pusbwWzRa -UMCB? -SG= --patch --no-patch --stat? --shortstat --numstat --dirstat? --summary --compact-summary
  --name-only --name-status --raw --check --cached --staged --merge-base --unified? --word-diff? --color-words? --color?
  --no-color --color-moved? --diff-filter= --find-renames? --no-renames --ignore-all-space --ignore-space-change
  --ignore-blank-lines --ignore-space-at-eol --function-context --minimal --patience --histogram --no-ext-diff
  --no-textconv --no-prefix --relative? --exit-code --quiet --abbrev? --full-index`;

const HISTORY = `-0-9 -iEFg -n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= --all
  --branches? --tags? --remotes? --merges --no-merges --first-parent --reverse --topo-order --date-order --left-right
  --cherry-pick --ancestry-path --simplify-by-decoration --full-history --all-match --invert-grep --regexp-ignore-case
  --oneline --graph --decorate? --no-decorate --pretty? --format? --date= --relative-date --abbrev-commit --parents
  --follow --source --no-walk --not --count --objects`;

const REFS =
  '--contains? --no-contains? --merged? --no-merged? --points-at= --sort= --format= --color? --no-color --column?';

/** With a name and none of these, `git branch` and `git tag` create one. */
const listing = (flags: string): Usage =>
  text(`${flags} ${REFS} -l --list`, {
    accepts: (read) =>
      read.operands.length === 0 ||
      hasFlag(read, '-l', '--list', '--contains', '--no-contains', '--merged', '--no-merged'),
  });

/** A signature's check runs a program. */
const unsigned = (flags: string): Usage =>
  files(flags, {
    accepts: (read) => !read.flags.some(({ value }) => /%[-+ ]?G|%\(\*?signature/.test(value?.text ?? '')),
  });

export const READ_ONLY_GIT: UsageTable = {
  'git status': names(
    '-sbvz -u? --short --branch --long --porcelain? --ignored? --untracked-files? --show-stash --ahead-behind --no-renames',
  ),
  'git diff': files(DIFF),
  'git diff-tree': files(`${DIFF} -rt --no-commit-id --root`),
  'git diff-index': files(DIFF),
  'git diff-files': files(DIFF),
  'git range-diff': files(DIFF),
  'git log': unsigned(`${DIFF} ${HISTORY} -L=`),
  'git show': unsigned(`${DIFF} ${HISTORY}`),
  'git whatchanged': unsigned(`${DIFF} ${HISTORY}`),
  'git rev-list': unsigned(HISTORY),
  'git shortlog': files(`${HISTORY} -nse --summary --numbered --email`),
  'git reflog': text(HISTORY, {
    accepts: ({ operands }) => operands.every((word) => word.isKnown && word.text === 'HEAD'),
  }),
  'git reflog show': text(HISTORY),
  'git blame': files('-wlsefnpt -MC? -L= --date= --porcelain --line-porcelain --show-email'),
  'git annotate': files('-wl -L='),
  'git grep': files(
    '-EFGPiwvclLnhHIqopW -0-9 -eABCm= --cached --count --line-number --ignore-case --word-regexp --name-only --files-with-matches --heading --break --color? --and --or --not',
    { scriptUnless: ['-e'] },
  ),
  'git cat-file': files('-ptse'),
  'git ls-files': names(
    '-cdmoiskutvz -x= --cached --deleted --modified --others --ignored --stage --unmerged --directory --exclude-standard --error-unmatch --full-name --eol',
  ),
  'git ls-tree': names('-rdtlz --name-only --long --full-tree --full-name --abbrev?'),
  'git check-ignore': names('-vnq --verbose --no-index'),
  'git check-attr': names('-a --all'),
  'git branch': listing('-arvi --all --remotes --verbose --show-current'),
  'git tag': listing('-i -n?'),
  'git show-branch': text('-ar --all --list'),
  'git show-ref': text('-dsq --head --heads --tags --verify --quiet --hash'),
  'git for-each-ref': text(`${REFS} --count=`),
  'git symbolic-ref': text('-q --short --quiet', { maxOperands: 1 }),
  'git rev-parse': text(
    '-q --short? --verify --quiet --abbrev-ref? --symbolic-full-name --show-toplevel --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository',
  ),
  'git describe': text('--tags --all --always --long --contains --exact-match --dirty? --abbrev? --match='),
  'git name-rev': text('--name-only --tags'),
  'git merge-base': text('-a --all --is-ancestor --fork-point'),
  'git cherry': text('-v'),
  'git count-objects': bare('-vH'),
  'git remote': bare('-v --verbose'),
  'git remote get-url': text('--push --all', { maxOperands: 1 }),
  'git stash list': bare('--date= --oneline --stat'),
  'git stash show': files(DIFF),
  'git worktree list': bare('-v --porcelain'),
  'git submodule status': names('--cached --recursive'),
  'git notes list': text('', { maxOperands: 1 }),
  'git config': text('-l --list --get --get-all --get-regexp --local --global --show-origin --show-scope', {
    maxOperands: 1,
    // A word without a dot is a subcommand, such as `edit`.
    accepts: (read) =>
      hasFlag(read, '--get-regexp') || read.operands.every((word) => /\.|^list$/.test(word.text)),
  }),
  'git config get': text('--local --global --all', { maxOperands: 1 }),
  'git version': bare(),
  'git --version': bare(),
};
