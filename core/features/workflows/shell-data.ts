import { UserError } from '../../errors/user-error';
import { clip } from '../../workspace/bounded-text';

const MAX_QUOTED = 100;

/** It means only itself in any shell, wherever it stands. */
const PLAIN = /^[\p{L}\p{N}_./:-]+$/u;

/** After one of these, quotes may not mean what they usually do, or the text is evaluated a second time. */
const OPAQUE = { bare: /^(`|<<|\$['"[{]|\(\(|\[\[|\$$)/, double: /^(`|\$[([{]|\$$)/ };

/** Programs that take a script as an argument, after a flag such as `-c` or `-e`. */
export const INTERPRETER = /(?:python[\d.]*|node|perl|ruby|php|osascript|pwsh|(?:ba|da|k|z)?sh)/;
export const SCRIPT_FLAG = /(?:-[a-zA-Z]{0,3}[ceErp]|--eval|-[cC]ommand)/;

/** A shell word that has not ended, perhaps in an open quote. */
const OPEN_WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])*(?:'[^']*|"(?:[^"\\]|\\.)*)?$/;

/** Where another program reads the text as code, so that the shell's quotes are gone by then. */
const HANDED_ON = new RegExp(
  String.raw`(?:^|[\s;&|(/])(?:(?:eval|ssh|watch|su)\s|(?:${INTERPRETER.source}\s+(?:-\S+\s+)*${SCRIPT_FLAG.source}\s*|g?(?:awk|sed)\s+(?:-\S+\s+)*)${OPEN_WORD.source})`,
  's',
);

/** A value as it must be written after `before` for the shell to take it as data. It throws if no way is certain. */
export function asShellData(value: string, before: string, isPosix: boolean): string {
  if (PLAIN.test(value)) return value;

  const quote =
    isPosix && !HANDED_ON.test(before) ? quoteOpenAfter(before.replace(/\$\{\w+\}/g, 'x')) : undefined;
  if (quote === undefined) throw new UserError('node.cannotQuote', { value: clip(value, MAX_QUOTED) });

  const inSingle = value.replaceAll("'", `'\\''`);
  return quote === "'" ? inSingle : `${quote}'${inSingle}'${quote}`;
}

/** The quote that is open at the end of the text, or an empty string. `undefined` if that cannot be told. */
function quoteOpenAfter(text: string): string | undefined {
  let quote = '';

  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const isComment = quote === '' && char === '#' && /^[\s;&|()]?$/.test(text.charAt(at - 1));

    if (char === quote) quote = '';
    else if (quote === "'") continue;
    else if (OPAQUE[quote ? 'double' : 'bare'].test(text.slice(at, at + 2))) return undefined;
    else if (isComment || char === '\\') {
      at = isComment ? text.indexOf('\n', at) : at + 1;
      if (at === -1 || at === text.length) return undefined;
    } else if (quote === '' && (char === '"' || char === "'")) quote = char;
  }
  return quote;
}
