import type { LineCounter, YAMLError } from 'yaml';
import type { UserError } from '../errors/user-error';
import { brokenAt } from './data-file';

/** What pasting from a chat or a web page, or a Chinese keyboard, leaves. It is hard to see, and the parser names none. */
const SLIPS: [sign: RegExp, words: string][] = [
  [/^\s*```/, 'a Markdown fence (```) is not part of YAML'],
  [/^ *\u00A0|^[^:#]*:\u00A0/, 'it has a no-break space, where YAML needs an ordinary one'],
  [/^[^:#]*：/, 'it has a full-width colon (：), where YAML needs ": "'],
];

/** A parser's error about `text`, which has LF line ends, with its line. */
export function yamlFault(path: string, text: string, lines: LineCounter, error: YAMLError): UserError {
  const { line } = lines.linePos(error.pos[0]);
  const written = text.split('\n', line).at(-1) ?? '';
  return brokenAt(path, line, SLIPS.find(([sign]) => sign.test(written))?.[1] ?? error.message);
}
