import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../../files/text-file';
import { scriptsIn } from './check-files';

/** By the name of a file in the folder. The first that fits is taken. */
const BY_FILE: [RegExp, string][] = [
  [/^cargo\.toml$/, 'cargo test'],
  [/^go\.(mod|work)$/, 'go test ./...'],
  [/^deno\.jsonc?$/, 'deno test'],
  [/^manage\.py$/, 'python manage.py test'],
  [/^uv\.lock$/, 'uv run pytest'],
  [/^poetry\.lock$/, 'poetry run pytest'],
  [/^(pytest\.ini|conftest\.py|pyproject\.toml|setup\.py|test_.*\.py)$/, 'pytest'],
  [/^mvnw$/, './mvnw test'],
  [/^pom\.xml$/, 'mvn test'],
  [/^gradlew$/, './gradlew test'],
  [/^build\.gradle(\.kts)?$/, 'gradle test'],
  [/\.(csproj|fsproj|slnx?)$/, 'dotnet test'],
  [/^\.rspec$/, 'bundle exec rspec'],
  [/^phpunit\.xml(\.dist)?$/, 'vendor/bin/phpunit'],
  [/^package\.swift$/, 'swift test'],
  [/^mix\.exs$/, 'mix test'],
];

const BY_LOCK: [RegExp, string][] = [
  [/^pnpm-(lock|workspace)\.yaml$/, 'pnpm test'],
  [/^yarn\.lock$/, 'yarn test'],
  [/^bun\.lockb?$/, 'bun run test'],
];

/** The project's test command, if it has one. It comes from the tables above, so no file's text reaches a shell. */
export async function suggestedCheck(folder: string): Promise<string | undefined> {
  const names = await readdir(folder).catch((): string[] => []);
  const firstOf = (table: [RegExp, string][]): string | undefined =>
    table.find(([pattern]) => names.some((name) => pattern.test(name.toLowerCase())))?.[1];
  const read = async (name: string): Promise<string> =>
    (await readText(join(folder, name), 1).catch(() => '')) ?? '';

  // `npm init` writes a script that only fails.
  const { test } = scriptsIn(await read('package.json'));
  if (test && !test.includes('no test specified')) return firstOf(BY_LOCK) ?? 'npm test';

  const makefile = names.find((name) => /^makefile$/i.test(name));
  if (makefile && /^test\s*:/m.test(await read(makefile))) return 'make test';
  return firstOf(BY_FILE);
}
