const PLAIN = '0123456789+-−()';
const FORMS = { raised: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾', lowered: '₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎' };

/** Keeps 10⁶ from becoming 106. Letters, as in 1st, stay as they are. */
export function shiftedText(text: string, way: keyof typeof FORMS): string {
  return text.replace(/[\d+−()-]/g, (character) => FORMS[way][PLAIN.indexOf(character)] ?? character);
}
