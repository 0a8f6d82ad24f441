import { phrase, translate, type Language, type Phrase } from '.';

interface Worded {
  text: string;
  options: string[];
  phrases?: { text: Phrase; options: Phrase[] };
}

/** A question of Cairn's own in the user's language. The model's stay as they are. */
export function questionIn<Question extends Worded>(language: Language, question: Question): Question {
  const { phrases } = question;
  if (!phrases) return question;

  const options = phrases.options.map((option) => translate(language, option));
  return { ...question, text: translate(language, phrases.text), options };
}

/** What a form's field allows: its least and greatest value, length or number of choices. */
export function boundsOf({ kind, min, max }: { kind: string; min?: number; max?: number }): Phrase[] {
  const measure = kind === 'several' ? 'count' : 'length';
  const unit = kind === 'number' || kind === 'integer' ? 'value' : measure;
  return [
    ...(min === undefined ? [] : [phrase(`form.min.${unit}`, { min })]),
    ...(max === undefined ? [] : [phrase(`form.max.${unit}`, { max })]),
  ];
}
