import { join } from 'node:path';
import { readText } from '../../files/text-file';
import { isObject, parseJson } from '../../model/json';
import { loadablePath, namesIn, type InstructionFolders } from '../../agent/instruction-folders';

/** By the name of a file in the workspace, or in a folder between it and the repository's root. */
const BY_FILE: [RegExp, string][] = [
  [/^package\.json$/, 'Node.js'],
  [/^tsconfig\.json$/, 'TypeScript'],
  [/^deno\.jsonc?$/, 'Deno'],
  [/^package-lock\.json$/, 'npm'],
  [/^pnpm-(lock|workspace)\.yaml$/, 'pnpm'],
  [/^yarn\.lock$/, 'Yarn'],
  [/^bun\.lockb?$/, 'Bun'],
  [/^(pyproject\.toml|requirements\.txt|setup\.py|pipfile)$/, 'Python'],
  [/^uv\.lock$/, 'uv'],
  [/^poetry\.lock$/, 'Poetry'],
  [/^(pytest\.ini|conftest\.py)$/, 'pytest'],
  [/^manage\.py$/, 'Django'],
  [/^cargo\.toml$/, 'Rust (Cargo)'],
  [/^go\.(mod|work)$/, 'Go'],
  [/^pom\.xml$/, 'Java (Maven)'],
  [/^(build|settings)\.gradle(\.kts)?$/, 'Gradle'],
  [/\.(csproj|fsproj|slnx?)$/, '.NET'],
  [/^gemfile$/, 'Ruby (Bundler)'],
  [/^composer\.json$/, 'PHP (Composer)'],
  [/^package\.swift$|\.xcodeproj$/, 'Swift'],
  [/^pubspec\.yaml$/, 'Dart'],
  [/^mix\.exs$/, 'Elixir'],
  [/^cmakelists\.txt$/, 'CMake'],
  [/^makefile$/, 'Make'],
  [/^(dockerfile|(docker-)?compose\.ya?ml)$/, 'Docker'],
  [/\.tf$/, 'Terraform'],
];

const BY_PACKAGE = Object.entries({
  react: 'React',
  next: 'Next.js',
  vue: 'Vue',
  svelte: 'Svelte',
  '@angular/core': 'Angular',
  electron: 'Electron',
  express: 'Express',
  vite: 'Vite',
  vitest: 'Vitest',
  jest: 'Jest',
  '@playwright/test': 'Playwright',
});

/** One line, made only of names from the tables above. A folder that is no code project has none. */
export async function describeStack(sourceFolders: InstructionFolders): Promise<string[]> {
  const names = (await Promise.all(sourceFolders.project.map(namesIn)))
    .flat()
    .map((name) => name.toLowerCase());
  const packages = (
    await Promise.all(sourceFolders.project.map((folder) => packagesIn(folder, sourceFolders)))
  ).flat();

  const stack = [
    ...BY_FILE.filter(([pattern]) => names.some((name) => pattern.test(name))),
    ...BY_PACKAGE.filter(([name]) => packages.includes(name)),
  ];
  return stack.length > 0 ? [`Tech stack: ${stack.map(([, title]) => title).join(', ')}.`] : [];
}

async function packagesIn(folder: string, sourceFolders: InstructionFolders): Promise<string[]> {
  try {
    const path = await loadablePath(join(folder, 'package.json'), 'project', sourceFolders);
    const manifest = parseJson((path && (await readText(path, 1))) ?? '');
    const lists = isObject(manifest) ? [manifest.dependencies, manifest.devDependencies] : [];
    return lists.filter(isObject).flatMap((list) => Object.keys(list));
  } catch {
    // The line is only a hint, and the model meets a broken manifest soon enough.
    return [];
  }
}
