/** How a message names a file. It tells the model the path, and reading it is still up to the gate. */
export function mentionOf(path: string): string {
  return /[\s"]/.test(path) ? `@"${path.replaceAll('"', '\\"')}"` : `@${path}`;
}
