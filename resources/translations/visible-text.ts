/**
 * Spells out control, invisible and bidirectional characters, so that a command or path cannot
 * look like something it is not. Line feeds and tabs stay.
 */
export function visibleText(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    if (character === '\n' || character === '\t') return character;
    return `\\u{${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`;
  });
}

/** The same for one item of a list, where a line feed in a file's name could pass for another item. */
export function visibleLine(text: string): string {
  return visibleText(text).replaceAll('\n', '\\u{A}');
}
