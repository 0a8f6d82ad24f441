import type { Evidence } from '../../session/events';
import { commandsIn, type LineCommand } from '../../tools/check-lines';
import type { Run } from '../../tools/todo-evidence';

const MAX_CHECKS = 8;

/** Each is parsed on the UI's process. */
const MAX_RUNS_READ = 200;

const TASK = String.raw`(\S*[:_-])?(tests?|check|lint|typecheck|build|verify|e2e|ci)([:_-]\S*)?`;
const CHECKER = String.raw`pytest|unittest|tox|nox|mypy|pyright|ruff check|flake8|pylint|jest|vitest|mocha|ava|tsc|eslint|oxlint|playwright test|rspec|rubocop|phpunit|ctest|shellcheck`;

/** Commands whose purpose is to pass or fail, each without its program's folder. */
const CHECKS = [
  String.raw`((uv|poetry|bundle|pnpm|yarn|npm) (run |exec )?|bunx |python[\d.]* -m )?(${CHECKER})`,
  String.raw`(npm (?!ci)|(pnpm|yarn|bun|deno|composer) )(-\S+ (\S+ )??)*(run |task )?${TASK}`,
  String.raw`(make|just|rake|mvnw?|gradlew?|dotnet|swift|mix|flutter|dart|zig|bazel) (\S+ )*?${TASK}`,
  String.raw`cargo (test|nextest|check|clippy|build)|go (test|vet|build)|node (--test|--check)`,
  String.raw`((node|tsx|python[\d.]*|ruby|php|bash|sh) )(\S*[/._-])?(tests?|spec|check)([/._-]\S*)?`,
  String.raw`(\S*[._-])?(tests?|check)([._-]\S*)?\.(sh|py|js)`,
].map((pattern) => new RegExp(`^(${pattern})( |$)`));

/**
 * The latest run of each check, in their order. A check is a command that the model has named as one for a todo,
 * or one that is known to be a test, a linter or a build.
 */
export async function checksAmong(runs: Run[], named: Map<string, Evidence>): Promise<Evidence[]> {
  const latest = new Map<string, Evidence>();
  const read = await Promise.all(
    runs.slice(-MAX_RUNS_READ).map(async (run) => ({ ...run, commands: await commandsIn(run.line) })),
  );
  const namedLines = new Set(read.filter(({ evidence }) => named.has(evidence.call)).map(({ line }) => line));

  for (const { evidence, line, commands } of read) {
    const checks = commands.filter(isCheck);
    const folder = commands.findLast(({ words }) => words[0] === 'cd')?.words[1] ?? '';
    const keys = checks.map(({ words }) => [folder, ...words].join(' '));
    if (keys.length === 0 && namedLines.has(line)) keys.push(line);

    const isMasked = checks.some((check) => check.isMasked) || named.get(evidence.call)?.isMasked;
    const shown = { ...evidence, isMasked };
    for (const key of keys) {
      latest.delete(key);
      latest.set(key, shown);
    }
  }

  // A failure is never the one to be left out.
  const all = [...new Set(latest.values())];
  const hasFailed = ({ outcome, pipeCode }: Evidence): number =>
    Number(outcome !== 'ok' || pipeCode !== undefined);
  const kept = all.toSorted((a, b) => hasFailed(a) - hasFailed(b)).slice(-MAX_CHECKS);
  return all.filter((each) => kept.includes(each));
}

function isCheck({ words: [program = '', ...rest] }: LineCommand): boolean {
  if (rest.some((word) => /^--(version|help)$/.test(word))) return false;

  const text = [program.split('/').at(-1), ...rest.slice(0, 8)].join(' ').slice(0, 300);
  return CHECKS.some((check) => check.test(text));
}
