import { translate, sayIn, type Language, type Phrase, phrase, type Say } from '../../resources/translations';
import { boundsOf } from '../../resources/translations/question-wording';
import { visibleLine } from '../../resources/translations/visible-text';
import type { QuestionAnswer } from './question-broker';
import { checkField, MAX_ANSWER, type Form, type FormField, type FormValue } from './question-form';

const YES = /^(y|yes|是|好|同意)$/i;
const NO = /^(n|no|否|不|拒绝)$/i;
const CANCEL = /^(c|cancel|取消)$/i;

/** A chat cannot send an empty message. */
const SKIP = /^[-－]?$/;

const CLEAR = /^[-－]{2}$/;

/** Fills in a form a line at a time, for a terminal or a chat: whether to answer, each field, and whether to send. */
export class FormDialogue {
  private readonly values = new Map<string, FormValue | undefined>();
  /** The answers before the user chose to edit them. */
  private earlier = new Map<string, FormValue | undefined>();
  private readonly say: Say;
  private hasBegun = false;
  private fault: Phrase | undefined;

  constructor(
    private readonly form: Form,
    private readonly language: Language,
  ) {
    this.say = sayIn(language);
  }

  /** What to show now, and the question that ends it. */
  next(): { lines: string[]; prompt: string; isSecret?: boolean } {
    const { form, field, say } = this;
    const fault = this.fault ? [translate(this.language, this.fault)] : [];
    const asker = visibleLine(form.asker);

    if (form.url) {
      const lines = [say('form.opens', { host: new URL(form.url).host }), visibleLine(form.url)];
      return { lines: this.fault ? fault : lines, prompt: say('form.line.open') };
    }
    if (form.fields.length === 0) return { lines: fault, prompt: say('form.line.agree') };
    if (!this.hasBegun)
      return { lines: fault, prompt: say('form.line.begin', { count: form.fields.length }) };
    if (field) {
      const lines = this.fault ? fault : this.describe(field);
      return { lines, prompt: `${visibleLine(field.title)}: `, isSecret: field.isSecret };
    }

    const given = form.fields.map((each) =>
      visibleLine(`${each.title}: ${this.shown(each, this.values.get(each.name))}`),
    );
    return { lines: this.fault ? fault : given, prompt: say('form.line.send', { asker }) };
  }

  /** Gives the answer once there is one. Until then, ask `next` again. */
  take(typed: string): QuestionAnswer | undefined {
    const { field, values } = this;
    this.fault = undefined;
    if (this.hasBegun && field) {
      this.fill(field, typed.trim());
      return undefined;
    }

    const word = typed.normalize('NFKC').trim();
    if (NO.test(word)) return { action: 'decline' };
    if (CANCEL.test(word)) return { action: 'cancel' };

    if (this.hasBegun && /^(e|edit|修改)$/i.test(word)) {
      this.earlier = new Map(values);
      values.clear();
    } else if (!YES.test(word)) this.fault = phrase('form.line.letter');
    else if (field) this.hasBegun = true;
    else
      return {
        action: 'accept',
        values: Object.fromEntries([...values].map(([name, value]) => [name, value ?? ''])),
      };
    return undefined;
  }

  private get field(): FormField | undefined {
    const field = this.form.fields.find(({ name }) => !this.values.has(name));
    return field && this.earlier.has(field.name)
      ? { ...field, default: this.earlier.get(field.name) }
      : field;
  }

  private fill(field: FormField, typed: string): void {
    const { value, fault } = checkField(field, read(field, typed));
    this.fault = typed.length > MAX_ANSWER ? phrase('form.max.length', { max: MAX_ANSWER }) : fault;
    if (!this.fault) this.values.set(field.name, value);
  }

  private describe(field: FormField): string[] {
    const { say, form } = this;
    const { title, description, kind, choices = [], isRequired } = field;
    const skipping = isRequired ? say('form.required') : say('form.line.skip');
    const isNumbered = canNumber(choices);
    const hints = [
      ...(kind === 'text'
        ? []
        : [
            say(
              isNumbered && (kind === 'one' || kind === 'several')
                ? `form.line.${kind}`
                : `form.expects.${kind}`,
            ),
          ]),
      ...boundsOf(field).map((bound) => translate(this.language, bound)),
      field.default === undefined
        ? skipping
        : say('form.line.default', { value: this.shown(field, field.default) }),
      ...(field.default === undefined || isRequired ? [] : [say('form.line.clear')]),
    ];

    return [
      `(${this.values.size + 1}/${form.fields.length}) ${title}${description ? ` · ${description}` : ''}`,
      ...choices.map(({ label }, index) => (isNumbered ? `  ${index + 1}. ${label}` : `  - ${label}`)),
      hints.join(' '),
    ].map(visibleLine);
  }

  private shown({ choices, isSecret }: FormField, value: FormValue | undefined): string {
    if (isSecret && value) return '••••••';
    if (typeof value === 'boolean') return this.say(value ? 'form.yes' : 'form.no');

    const words = [value ?? []]
      .flat()
      .map((one) => choices?.find((each) => each.value === one)?.label ?? one);
    return words.join(', ') || '–';
  }
}

/** Among the choices 2, 4 and 6, a typed "2" must not mean the second. */
function canNumber(choices: NonNullable<FormField['choices']>): boolean {
  return !choices.some(({ label }) => /^\d+$/.test(label.normalize('NFKC').trim()));
}

/** What cannot be read is passed on as it is, for the check to refuse. */
function read({ kind, choices = [] }: FormField, typed: string): FormValue | undefined {
  if (SKIP.test(typed)) return undefined;
  if (CLEAR.test(typed)) return '';

  const plain = typed.normalize('NFKC');
  if (kind === 'boolean') return YES.test(plain) || (NO.test(plain) ? false : typed);

  const choice = (word: string): string | undefined => {
    const named = choices.find(
      ({ label }) => label.normalize('NFKC').trim().toLowerCase() === word.toLowerCase(),
    );
    return (named ?? (canNumber(choices) ? choices[Number(word) - 1] : undefined))?.value;
  };
  if (kind === 'one') return choice(plain) ?? plain;
  if (kind !== 'several') return typed;

  // A choice's own name may have spaces in it.
  const words = plain.split(/\s*[,、]\s*/).flatMap((part) => (choice(part) ? [part] : part.split(/\s+/)));
  return words.filter(Boolean).map((word) => choice(word) ?? word);
}
