import { translate, type Language } from '../../resources/translations';
import type { Progress } from './events';

/** Cairn's own reports are put in the reader's language. A tool's or a remote's stay as they came. */
export function progressInWords({ phrase, message = '' }: Progress, language: Language): string {
  return phrase ? translate(language, phrase) : message;
}
