/**
 * The keys under which `~/.claude.json` may hold a folder's settings, the usual one last. On Windows Claude Code writes
 * `C:/shop`, or `c:/shop` when an editor has started it, and it once wrote backslashes. One file often has several.
 */
export function claudeProjectKeys(folder: string): string[] {
  if (!/^[a-z]:[/\\]/i.test(folder)) return [folder];

  const [drive, route] = [folder.slice(0, 2), folder.slice(2)];
  return [route.replaceAll('/', '\\'), route.replaceAll('\\', '/')].flatMap((each) => [
    drive.toLowerCase() + each,
    drive.toUpperCase() + each,
  ]);
}
