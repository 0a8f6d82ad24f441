/** A rule's pattern that matches this text and no other. */
export function literally(text: string): string {
  return text.replace(/[\\*]/g, '\\$&');
}

/** A word as a shell takes it literally, and as rules spell it. */
export function quoted(text: string): string {
  return /^(?!~)[\p{L}\p{N}_@%+=:,./~^-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
