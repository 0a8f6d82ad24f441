import type { LineCounter, YAMLError } from 'yaml';
import { hint } from '../../resources/translations/hints';
import { phrase, type StringKey } from '../../resources/translations';
import type { UserError } from '../errors/user-error';
import { brokenAt } from './data-file';

/** What pasting from a chat or a web page, or a Chinese keyboard, leaves. It is hard to see, and the parser names none. */
const SLIPS: [sign: RegExp, words: string][] = [
  [/^\s*```/, hint('fence')],
  [/^ *\u00A0|^[^:#]*:\u00A0/, hint('noBreakSpace')],
  [/^[^:#]*：/, hint('wideColon')],
];

const FAULTS: Partial<Record<YAMLError['code'], StringKey>> = {
  DUPLICATE_KEY: 'syntax.twice',
  TAB_AS_INDENT: 'syntax.tab',
};

/** A parser's error about `text`, which has LF line ends, with its line. */
export function yamlFault(path: string, text: string, lines: LineCounter, error: YAMLError): UserError {
  const { line } = lines.linePos(error.pos[0]);
  const written = text.split('\n', line).at(-1) ?? '';
  const slip = SLIPS.find(([sign]) => sign.test(written))?.[1];
  return brokenAt(path, line, slip ?? phrase(FAULTS[error.code] ?? 'syntax.yaml'));
}
