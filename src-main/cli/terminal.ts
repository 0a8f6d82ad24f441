import { errorCode } from '../../core/errors/user-error';
import {
  languageOf,
  translate,
  type Phrase,
  type StringKey,
  type Values,
} from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';

const { env, stdin, stdout, stderr } = process;

/** Windows sets none of the variables, so there the system's own locale decides. */
export const language = languageOf(
  env.LC_ALL ||
    env.LC_MESSAGES ||
    env.LANG ||
    (process.platform === 'win32' ? Intl.DateTimeFormat().resolvedOptions().locale : undefined),
);

/** The codes that turn each on and off. */
export const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  struck: [9, 29],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
export type Style = keyof typeof STYLES;

export const wantsColour = !env.NO_COLOR && env.TERM !== 'dumb';
const hasColour = stderr.isTTY && wantsColour;

/** Whether a person can see a question and answer it. */
export const isInteractive = Boolean(stdin.isTTY && stderr.isTTY);

export function say(key: StringKey, values?: Values): string {
  return translate(language, { key, values });
}

export function inWords(message: Phrase): string {
  return translate(language, message);
}

/** Prose keeps the joiners that emoji and some scripts need. Only what a terminal would obey is spelt out. */
export function withoutControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/\p{Cc}/gu, visibleText);
}

/** Shows a person a line of plain text. */
export type Tell = (text: string, style?: Style) => void;

/** Writes a line for a person to stderr. No text that passes here can control the terminal. */
export function tell(text: string, style?: Style): void {
  const safe = withoutControls(text);
  stderr.write(style && hasColour ? `\u001B[${STYLES[style][0]}m${safe}\u001B[0m\n` : `${safe}\n`);
}

/** Writes a line of the command's result to stdout: exactly as it is, unless a terminal shows it. */
export function print(text: string): void {
  stdout.write(`${stdout.isTTY ? withoutControls(text) : text}\n`);
}

/** JSON leaves the upper control characters bare, and some terminals obey those too. */
export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  print(JSON.stringify(value).replace(/\p{Cc}/gu, escape));
}

/**
 * Takes charge of write errors. The function that it gives waits for all output to leave, and names
 * what kept stdout from taking it. A reader that has gone, as `head` does, is no fault.
 */
export function watchOutput(): () => Promise<Error | undefined> {
  let fault: Error | undefined;
  stdout.on('error', (error: Error) => (fault ??= error));

  // With stderr broken there is nowhere left to say so.
  stderr.on('error', () => {});

  return async () => {
    await Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream.write('', done))));
    await new Promise(setImmediate);
    return errorCode(fault) === 'EPIPE' ? undefined : fault;
  };
}
