import { literally } from '../rules';
import type { Command } from './command';
import { findUsage } from './read-only';
import { READ_ONLY_COMMANDS } from './read-only-commands';
import { READ_ONLY_GIT } from './read-only-git';
import { programOf } from './scope';

/** A longer command will not be run in just that way again. */
const MAX_EXACT = 200;

/** What these do is decided by their paths, which are judged on their own. */
const JUDGED_BY_PATH = /^(mkdir|touch|cp|mv|rmdir|tee)$/;

/** They take options and files, and have no subcommands. */
const TOOLS = /^(pytest|vitest|jest|mocha|tsc|eslint|prettier|ruff|mypy|black|rspec|phpunit)$/;

/** With any arguments, these are any command at all. */
const RUNS_ANYTHING =
  /^((ba|z|da|k|fi)?sh|eval|env|xargs|time(out)?|nice|nohup|exec|command|find|watch|ssh|export|alias|trap)$/;

/** After one of these comes the name of what is really run. */
const LEADS_ON = /^(run|run-script|exec|x|dlx|compose|-m|pr|issue|repo|stash|worktree|submodule|tool|pip)$/;

/** The pattern for a rule that covers a command and its like: `npm test *`, and never `npm *`. */
export function suggestPattern({ assignments, words }: Command, spelled: string): string | undefined {
  const program = programOf(words[0]);
  const isKnown = [...assignments, ...words].every((word) => word.isKnown);
  const exact =
    isKnown && spelled.length <= MAX_EXACT && !spelled.includes('\n') ? literally(spelled) : undefined;

  // A command that usually only reads has asked because of its arguments, so its other arguments must ask too.
  const isLookAlike = [READ_ONLY_COMMANDS, READ_ONLY_GIT].some((table) =>
    findUsage(table, program, words.slice(1)),
  );
  if (isLookAlike || RUNS_ANYTHING.test(program)) return exact;

  let length = JUDGED_BY_PATH.test(program) || TOOLS.test(program) ? 1 : 2;
  while (length > 1 && LEADS_ON.test(words[length - 1]?.text ?? '')) length++;

  const prefix = [...assignments, ...words.slice(0, length)];
  const isName = prefix.every(
    (word) => word.isKnown && !word.glob && /^(-m|[\w./@][\w./@:=+-]*)$/.test(word.text),
  );
  return isName && words.length >= length ? `${prefix.map(({ text }) => text).join(' ')} *` : exact;
}
