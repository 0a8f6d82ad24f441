/** A file as a text names it. Whether there is one, only the engine can tell. */
export interface FileName {
  name: string;
  line?: number;
}

const MAX_NAME_LENGTH = 300;

/** `:12`, `:12:5`, `:12-20` or `#L12`. */
const WITH_LINE = /^(.+?)(?:(?::|#L)(\d{1,7})(?:[:\-–C]L?\d+)?)?$/;

/** In running text, where only plain characters show where a name starts and ends. */
export const NAME_IN_PROSE =
  /(?<![\w@./-])([\w@./-]{1,200}\.[A-Za-z]\w{0,7}(?::\d{1,7}(?:[:-]\d+)?)?)(?![\w/])/;

/** For inline code or a word: it must have an ending, a folder or a line, so that `test` stays a word. */
export function fileInText(text: string): FileName | undefined {
  const file = text.includes('://') ? undefined : withLine(text);
  return file && (file.line !== undefined || /\.\w+$|\w[/\\]\w/.test(file.name)) ? file : undefined;
}

export function fileInAddress(address: string): FileName | undefined {
  const file = withLine(decoded(address.replace(/^file:\/\/(\/(?=[a-z]:))?|[?#](?!L\d).*/gi, '')));
  return file && !/^([a-z][\w+.-]+:|[/\\]{2})/i.test(file.name) ? file : undefined;
}

/** A server on the machine where the agent works. */
export function isLocalAddress(address: string): boolean {
  return /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\]):\d+([/?#]\S*)?$/i.test(address);
}

function withLine(text: string): FileName | undefined {
  const [, name, line] = (text.length <= MAX_NAME_LENGTH && WITH_LINE.exec(text)) || [];
  return name ? { name, line: Number(line) || undefined } : undefined;
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
