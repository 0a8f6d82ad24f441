import picomatch from 'picomatch';
import { UserError } from '../errors/user-error';
import { isCostlyGlob, MAX_STARS, MAX_STARS_IN_NAME } from '../files/glob-cost';
import { asTyped } from '../files/look-alike';

/** Each takes a route: a path from the folder that is searched, with `/` between its parts. */
export interface FilePattern {
  matches(route: string): boolean;
  /** Whether anything in this folder could match. */
  reaches(route: string): boolean;
  /** Whether the pattern spells this file or folder out. */
  names(route: string): boolean;
}

/** From such a part on, the parts of a pattern no longer line up with those of a path. */
const SPANS_FOLDERS = /\*\*|[{(\\]|^!/;

/** As in gitignore, a pattern with no slash matches a name at any depth. */
export function filePattern(given: string): FilePattern {
  if (isCostlyGlob(given))
    throw new UserError('files.costlyPattern', { stars: MAX_STARS, inName: MAX_STARS_IN_NAME });

  const pattern = asTyped(given) || given;
  const isAnywhere = !pattern.includes('/');
  // Models list patterns with commas. Brackets as in `Copy (1)` are part of a name, unless they hold choices.
  const listed = /^[^{/]+,\s*\*[^{/]*$/.test(pattern) ? pattern.split(/,\s*/) : [pattern];
  const globs = listed.map((each) => each.replace(/(?<![\\[@!])\(([^()|]*)\)/g, '\\($1\\)'));
  const isMatch = picomatch(globs, { dot: true, flags: 'si', basename: isAnywhere });

  const parts = pattern.split('/').filter((part) => part !== '.' && part !== '');
  const spanning = isAnywhere ? 0 : parts.findIndex((part) => SPANS_FOLDERS.test(part));
  const folders = parts.slice(0, spanning).map((part) => picomatch(part, { dot: true, flags: 'si' }));
  const spelled = `${parts.join('/').toLowerCase()}/`;

  return {
    matches: (route) => given === '**' || isMatch(asTyped(route)),
    reaches: (route) =>
      asTyped(route)
        .split('/')
        .every((name, depth) => folders[depth]?.(name) ?? spanning !== -1),
    names: (route) => spelled.startsWith(`${asTyped(route).toLowerCase()}/`),
  };
}
