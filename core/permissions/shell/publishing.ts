import type { Word } from './scope';

/** For each program, the words that make it publish a package, an image, a release or a site, or take one back. */
const PUBLISHERS: [program: RegExp, words: RegExp][] = [
  [
    /^(npm|pnpm|yarn|bun|lerna|changeset|jsr|deno)$/,
    / (pub(l|li|lis|lish)?|unpublish|deprecate|(dist-)?tags? (add|rm|remove)|owner (add|rm)) /,
  ],
  [/^cargo$/, / (publish|yank|owner) /],
  [/^(twine|cabal|stack|anaconda)$/, / upload /],
  [/^(python[\d.]*|py)$/, / (twine|setup\.py( \S+)*) upload /],
  [/^(uv|poetry|hatch|flit|pdm|maturin|rye|vsce|ovsx|dart|flutter|wally)$/, / publish /],
  [/^gem$/, / (push|yank) /],
  [/^(dotnet|nuget)$/, / (push|delete) /],
  [/^mvnw?$/, / (deploy(:\S+)?|release:perform) /],
  [/^gradlew?$/, / \S*publish(?!\S*ToMavenLocal)\S* /],
  [/^mix$/, / hex\.(publish|retire) /],
  [/^pod$/, / trunk push /],
  [/^(docker|podman|buildah|nerdctl|helm|oras)$/, / (push|--push) /],
  [/^(gh|glab)$/, / (release (create|upload|edit|delete)|(gist|repo) create) /],
  [/^(netlify|firebase|wrangler|fly|flyctl|vercel)$/, / (deploy|publish|--prod) /],
  [/^(semantic-release|release-it|np|gh-pages|surge)$/, /^/],
];

/** The name of what a launcher such as `npx` runs comes among its arguments. */
const LAUNCHERS = /^(npx|pnpx|bunx|uvx|pipx|corepack|npm|pnpm|yarn|bun|uv|poetry|bundle)$/;

/** After one of these come the names of packages, which are not run. */
const INSTALLS = /^(i|install|add|remove|uninstall|update|view|info|why|ls|list)$/;

/** Whether a command makes something public. That cannot be undone. */
export function publishes(program: string, args: Word[]): boolean {
  const words = args.map(({ text }) => text);
  if (words.some((word) => /^(--dry-run(=true)?|--help)$/.test(word))) return false;
  if (INSTALLS.test(words[0] ?? '') && LAUNCHERS.test(program)) return false;

  const runs = (name: string, rest: string[]): boolean => {
    // A message or a script is one word with spaces in it, and names no subcommand.
    const line = ` ${rest.filter((word) => !/\s/.test(word)).join(' ')} `;
    return PUBLISHERS.some(([programs, pattern]) => programs.test(name) && pattern.test(line));
  };
  if (runs(program, words)) return true;

  const launched = LAUNCHERS.test(program) ? words.slice(0, 4) : [];
  return launched.some((word, index) => runs(word.replace(/(?<=.)@.*/, ''), words.slice(index + 1)));
}
