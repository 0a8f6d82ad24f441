import { readFileSync } from 'node:fs';

export function readEvents(logPath: string) {
  return readFileSync(logPath, 'utf8')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
}
