import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { matchesPath, patternFor, wholePathOf } from '../../../core/permissions/path-pattern';
import { pathsOfWord } from '../../../core/permissions/shell/paths';
import { resolvePath } from '../../../core/tools/tool';

vi.mock('node:path', async (original) => {
  const { win32, posix } = await original<typeof import('node:path')>();
  return { ...win32, win32, posix, default: win32 };
});
vi.mock('node:os', async (original) => ({
  ...(await original<object>()),
  tmpdir: () => 'C:\\Users\\[me]\\Temp',
}));

const { platform } = process;
beforeAll(() => void Object.defineProperty(process, 'platform', { value: 'win32' }));
afterAll(() => void Object.defineProperty(process, 'platform', { value: platform }));

const FOLDERS = { workspace: 'C:\\shop', userHome: 'C:\\Users\\[me]' };

const inShell = (text: string) =>
  pathsOfWord({ text, isKnown: true }, { folders: [FOLDERS.workspace] } as any).map((place) =>
    resolvePath(FOLDERS.workspace, place),
  );

test.each([
  ['/c/shop/a.txt', 'C:\\shop\\a.txt'],
  ['/D/data', 'D:\\data'],
  ['/d', 'D:\\'],
  ['/cygdrive/c/shop/a.txt', 'C:\\shop\\a.txt'],
  ['/proc/cygdrive/d/a', 'D:\\a'],
  ['/c\\shop\\a.txt', 'C:\\shop\\a.txt'],
  ['/tmp/a.txt', 'C:\\Users\\[me]\\Temp\\a.txt'],
  ['/tmp', 'C:\\Users\\[me]\\Temp'],
  ['/tmp/../d/a', 'D:\\a'],
  ['/c/../d/a', 'D:\\a'],
  ['/./c//shop', 'C:\\shop'],
  ['/tmpfiles/a', 'C:\\tmpfiles\\a'],
  ['c/a.txt', 'C:\\shop\\c\\a.txt'],
  ['../a.txt', 'C:\\a.txt'],
  ['D:/a.txt', 'D:\\a.txt'],
  ['//c/share/a', '\\\\c\\share\\a'],
])('on Windows %s is %s, to the file tools and to the check of a command', (given, file) => {
  expect([resolvePath(FOLDERS.workspace, given), ...inShell(given)]).toEqual([file, file]);
});

test("a command's `..` leads above the drive, as it does in Git Bash", () => {
  expect(inShell('../../d/secrets')).toEqual(['D:\\secrets']);
});

test.each(['//d/data/**', '//cygdrive/d/data', '//D:/data/**', 'd:/data/**', 'D:\\data\\**'])(
  'the rule %s covers D:\\data and nothing else',
  (pattern) => {
    const files = [
      'D:\\data\\a.txt',
      'd:\\data\\a.txt',
      'C:\\data\\a.txt',
      'C:\\d\\data\\a.txt',
      'D:\\other',
    ];

    for (const isBroad of [true, false])
      expect(files.filter((file) => matchesPath(pattern, file, FOLDERS, isBroad))).toEqual(files.slice(0, 2));
    expect(wholePathOf(pattern, FOLDERS)).toBe('D:\\data');
  },
);

test('rules for a whole drive, for /tmp and from "Always allow" cover what they name', () => {
  const covers = (pattern: string, file: string) => matchesPath(pattern, file, FOLDERS, false);

  expect([covers('//d/**', 'D:\\a'), covers('//d', 'D:\\a'), covers('//d/**', 'C:\\a')]).toEqual([
    true,
    true,
    false,
  ]);
  expect([covers('//tmp/*.log', 'C:\\Users\\[me]\\Temp\\a.log'), covers('//tmp/**', 'C:\\tmp\\a')]).toEqual([
    true,
    false,
  ]);
  expect(covers(patternFor('D:\\[a]\\b.txt', FOLDERS.workspace), 'D:\\[a]\\b.txt')).toBe(true);
  expect(covers('/c/a.txt', 'C:\\shop\\c\\a.txt')).toBe(true);
});
