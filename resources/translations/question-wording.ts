import { translate, type Language, type Phrase } from '.';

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
