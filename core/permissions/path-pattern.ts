import { relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { withWindowsRoot } from '../files/git-bash-path';
import { isCostlyGlob } from '../files/glob-cost';
import { isInside } from '../files/real-path';

const ESCAPED = /\\([^])/g;
const WILDCARD = /[*?[{]/;

/** What a pattern's `/` and `~/` stand for. */
export interface RuleFolders {
  workspace: string;
  userHome: string;
}

/** The sandbox tries each rule on every file of a folder, so a glob is compiled once. */
const MAX_COMPILED = 1000;
const compiled = new Map<string, (route: string) => boolean>();

/** The one file or folder that a pattern covers, with all that is in it. Other patterns have none. */
export function wholePathOf(given: string, { workspace, userHome }: RuleFolders): string | undefined {
  const pattern = withDrive(given);
  const [, anchor, route = ''] =
    /^(\/\/|~\/|\.?\/|(?=[^/]+\/[^]))(.*?)(?:(?<=\/)\*\*)?$/s.exec(pattern) ?? [];
  if (anchor === undefined || WILDCARD.test(route.replace(ESCAPED, '')) || /(^|\/)\.\.(\/|$)/.test(route))
    return undefined;

  const base = { '//': sep, '~/': userHome }[anchor] ?? workspace;
  return resolve(base, route.replace(ESCAPED, '$1'));
}

/** The pattern that matches this path, and what lies under it, whatever characters it has. */
export function patternFor(path: string, workspace: string): string {
  const route = routeFrom(workspace, path) ?? `/${routeFromRoot(path)}`;
  return `/${escaped(route)}`;
}

function escaped(path: string): string {
  return path.replace(/[\\*?[{]/g, '\\$&');
}

/** On Windows `//c/shop`, `//cygdrive/c/shop`, `c:/shop` and `C:\shop` are all `//C:/shop`, and `//tmp` is Git Bash's. */
function withDrive(pattern: string): string {
  if (process.platform !== 'win32') return pattern;

  const slashed = /^(\/\/)?[a-z]:\\/i.test(pattern) ? pattern.replaceAll('\\', '/') : pattern;
  const rooted = slashed.replace(/^(?:\/\/)?([a-z]):(?=\/|$)/i, '//$1');
  const route = rooted.startsWith('//') ? withWindowsRoot(rooted.slice(1), escaped) : undefined;
  return route === undefined ? pattern : `//${route}`;
}

/**
 * As in gitignore: `//` is the root, `~/` the home, `/` the workspace, and a bare name matches at any
 * depth. A broad match also ignores case and how accents are composed, and finds a bare name outside the
 * workspace. A pattern that is too costly to try matches everything broadly, and nothing otherwise.
 */
export function matchesPath(
  given: string,
  path: string,
  { workspace, userHome }: RuleFolders,
  isBroad: boolean,
): boolean {
  const pattern = withDrive(given);
  if (isCostlyGlob(pattern)) return isBroad;

  const spelled = (text: string): string => (isBroad ? text.normalize() : text);
  const matches = (glob: string, route: string | undefined, isAnchored = true): boolean =>
    route !== undefined &&
    matchesRoute(spelled(glob.replace(/\/$/, '')), spelled(route), { isAnchored, ignoresCase: isBroad });

  if (pattern.startsWith('//')) return matches(pattern.slice(2), routeFromRoot(path));
  if (pattern.startsWith('~/')) return matches(pattern.slice(2), routeFrom(userHome, path));

  const inside = routeFrom(workspace, path);
  if (/^\.?\/|\/[^]/.test(pattern)) return matches(pattern.replace(/^\.?\//, ''), inside);
  return matches(pattern, inside ?? (isBroad ? routeFromRoot(path) : undefined), false);
}

/** Whether a file or folder of some name could be the outermost that a pattern matches broadly, wherever it lies. */
export function lastNameTest(pattern: string): (name: string) => boolean {
  // What `private/*` matches is in a folder, and what `private/**` matches is the folder itself.
  const last = pattern.replace(/(\/\*\*)?\/?$/, '').replace(/^.*\//s, '');
  if (isCostlyGlob(pattern) || /[{[][^}\]]*\//.test(pattern)) return () => true;

  const glob = last.normalize();
  const options = { isAnchored: true, ignoresCase: true };
  // Most names lack the pattern's plain letters, which is far quicker to see.
  const letters = /[{[\\(]/.test(glob) ? '' : (/[a-z]+/.exec(glob.toLowerCase())?.[0] ?? '');
  return (name) => name.toLowerCase().includes(letters) && matchesRoute(glob, name.normalize(), options);
}

function matchesRoute(
  glob: string,
  route: string,
  { isAnchored, ignoresCase }: { isAnchored: boolean; ignoresCase: boolean },
): boolean {
  if (glob === '') return true;

  if (WILDCARD.test(glob.replace(ESCAPED, ''))) {
    // The library would read a folder such as `(admin)` as a regular expression.
    const escaped = glob.replace(/\\[^]|([()|"])/g, (token, bare?: string) => (bare ? `\\${bare}` : token));
    const body = isAnchored ? escaped : `**/${escaped}`;

    // Without the `s` flag, a line break in a name would slip past `**`.
    const options = { dot: true, nonegate: true, flags: ignoresCase ? 'si' : 's' };
    const key = `${options.flags} ${body}`;
    if (compiled.size >= MAX_COMPILED) compiled.clear();
    if (!compiled.has(key)) compiled.set(key, picomatch([body, `${body}/**`], options));
    return compiled.get(key)?.(route) ?? ignoresCase;
  }

  // Plain names are compared as text: to the glob library, quotes, brackets and backslashes all mean something.
  const framed = (text: string): string => `/${ignoresCase ? text.toLowerCase() : text}/`;
  const place = framed(route).indexOf(framed(glob.replace(ESCAPED, '$1')));
  return isAnchored ? place === 0 : place !== -1;
}

function routeFrom(folder: string, path: string): string | undefined {
  return isInside(folder, path) ? relative(folder, path).replaceAll(sep, '/') : undefined;
}

function routeFromRoot(path: string): string {
  return path
    .replaceAll(sep, '/')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/^\//, '');
}
