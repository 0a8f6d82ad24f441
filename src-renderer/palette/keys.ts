import type { AppAction } from './action-table';

export const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Ctrl on macOS too, where Cmd with this key changes windows. It goes by the key's place, left of the 1. */
export const TERMINAL_KEYS = 'Ctrl+`';

const SYMBOLS: Record<string, string | undefined> = IS_MAC
  ? { Mod: '⌘', Shift: '⇧', Alt: '⌥' }
  : { Mod: 'Ctrl' };

const PUNCTUATION: Record<string, string | undefined> = { Period: '.', Comma: ',', Slash: '/' };

export function keysOf({ keys, browserKeys = keys }: AppAction): string | undefined {
  return window.cairnPort ? keys : browserKeys;
}

/** Each key as its cap shows it. */
export function capsOf(keys: string): string[] {
  return keys.split('+').map((key) => SYMBOLS[key] ?? key);
}

/** The ways to write a key press, likeliest first. */
export function spellingsOf(event: KeyboardEvent): string[] {
  if (event.ctrlKey && !event.altKey && event.code === 'Backquote') return [TERMINAL_KEYS];

  const [mod, other] = IS_MAC ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  if (!mod || other || event.isComposing || event.getModifierState('AltGraph')) return [];

  const spell = (key: string, hasShift: boolean): string =>
    ['Mod', event.altKey && 'Alt', hasShift && 'Shift', key.toUpperCase()].filter(Boolean).join('+');
  if (/^[a-z]$/i.test(event.key)) return [spell(event.key, event.shiftKey)];

  // Shift changes punctuation, some layouts need it to type a slash, and some have no Latin letters.
  const place = PUNCTUATION[event.code] ?? event.code.replace(/^(Key|Digit)/, '');
  const byPlace = event.shiftKey || /\p{L}/u.test(event.key) ? [spell(place, event.shiftKey)] : [];
  return [
    spell(event.key, event.shiftKey),
    ...(event.key.length === 1 ? [spell(event.key, false)] : []),
    ...byPlace,
  ];
}
