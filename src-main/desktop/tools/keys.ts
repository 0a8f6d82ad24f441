import { ToolError } from '../../../core/tools/tool';

/** One key, as X11 names it and as macOS and Windows number it. */
export interface Key {
  x11: string;
  mac: number;
  windows: number;
}

type Row = [names: string, x11: string, mac: number, windows: number];

const MODIFIERS: Row[] = [
  ['ctrl control', 'ctrl', 59, 0x11],
  ['shift', 'shift', 56, 0x10],
  ['alt option', 'alt', 58, 0x12],
  ['cmd command meta super win', 'super', 55, 0x5b],
];

/** macOS numbers keys by their place on a US keyboard. */
const MAC_LETTERS = [
  0, 11, 8, 2, 14, 3, 5, 4, 34, 38, 40, 37, 46, 45, 31, 35, 12, 15, 1, 17, 32, 9, 13, 7, 16, 6,
];
const MAC_DIGITS = [29, 18, 19, 20, 21, 23, 22, 26, 28, 25];
const MAC_FUNCTIONS = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111];

const NAMED: Row[] = [
  ['enter return', 'Return', 36, 0x0d],
  ['tab', 'Tab', 48, 0x09],
  ['space', 'space', 49, 0x20],
  ['backspace', 'BackSpace', 51, 0x08],
  ['delete del', 'Delete', 117, 0x2e],
  ['escape esc', 'Escape', 53, 0x1b],
  ['home', 'Home', 115, 0x24],
  ['end', 'End', 119, 0x23],
  ['pageup page_up', 'Prior', 116, 0x21],
  ['pagedown page_down', 'Next', 121, 0x22],
  ['left arrowleft', 'Left', 123, 0x25],
  ['up arrowup', 'Up', 126, 0x26],
  ['right arrowright', 'Right', 124, 0x27],
  ['down arrowdown', 'Down', 125, 0x28],
  ['minus -', 'minus', 27, 0xbd],
  ['equal =', 'equal', 24, 0xbb],
  ['comma ,', 'comma', 43, 0xbc],
  ['period .', 'period', 47, 0xbe],
  ['slash /', 'slash', 44, 0xbf],
  ['backslash \\', 'backslash', 42, 0xdc],
  ['semicolon ;', 'semicolon', 41, 0xba],
  ['grave `', 'grave', 50, 0xc0],
  ['bracketleft [', 'bracketleft', 33, 0xdb],
  ['bracketright ]', 'bracketright', 30, 0xdd],
];

const KEYS: Row[] = [
  ...MODIFIERS,
  ...NAMED,
  ...MAC_LETTERS.map((mac, index): Row => {
    const letter = String.fromCodePoint(0x61 + index);
    return [letter, letter, mac, 0x41 + index];
  }),
  ...MAC_DIGITS.map((mac, digit): Row => [`${digit}`, `${digit}`, mac, 0x30 + digit]),
  ...MAC_FUNCTIONS.map((mac, index): Row => [`f${index + 1}`, `F${index + 1}`, mac, 0x70 + index]),
];

/** `ctrl+shift+t` as its keys, modifiers first. Only what is in the table ever reaches a program. */
export function parseKeys(combination: string): Key[] {
  const names = combination.toLowerCase().split('+');

  return names.map((name, index) => {
    const table = index < names.length - 1 ? MODIFIERS : KEYS;
    const row = table.find(([known]) => known.split(' ').includes(name.trim()));
    if (row) return { x11: row[1], mac: row[2], windows: row[3] };

    const named = NAMED.map(([known]) => known.split(' ')[0]).join(', ');
    throw new ToolError(
      `"${combination}" is not a key. Join any of ctrl, shift, alt and cmd by + to a letter, a digit, f1 to f12, or one of: ${named}.`,
    );
  });
}
