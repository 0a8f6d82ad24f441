import { randomUUID } from 'node:crypto';
import type {
  ElicitRequestParams,
  ElicitResult,
  PrimitiveSchemaDefinition,
} from '@modelcontextprotocol/client';
import type { QuestionBroker } from '../../agent/question-broker';
import { formSchema, type Form, type FormField } from '../../agent/question-form';
import type { Session } from '../../session/session';

const MAX_QUESTIONS = 20;
const MAX_CHARACTERS = 100_000;
const MAX_FIELDS = 50;

/** Narrower than the rule for drafts: an issue's key or a number of tokens must stay readable to the model. */
const SECRET =
  /pass(w|phrase|code)|secret(?!ar)|token(?!s)|credential|(api|access|private|licen[cs]e) ?key|\b(pwd|pin|otp|cvv|cvc)\b|密[钥码]|口令|令牌/i;

/** Server libraries give such a name to the one field of a simple question. */
const NAMELESS = /^(value|input|answer|response|text|key)$/i;

export const CANCEL: ElicitResult = { action: 'cancel' };

/** Puts a server's questions to the user of one call, and notes for the model what came of them. */
export class Asker {
  /** The session whose user is asked. */
  readonly sessionId: string;
  private readonly notes = new Set<string>();
  private count = 0;

  constructor(
    private readonly server: {
      name: string;
      hide: (text: string) => string;
      /** What `hide` hides besides the server's own secrets. */
      typedSecrets: Set<string>;
      questions: QuestionBroker;
    },
    private readonly call: { session: Session; isUnattended?: boolean },
  ) {
    this.sessionId = call.session.root.id;
  }

  /** It never rejects: the server is always told something. */
  async ask(params: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult> {
    const { name, hide, typedSecrets, questions } = this.server;
    const { session, isUnattended } = this.call;

    if (++this.count > MAX_QUESTIONS)
      return this.refuse(`it asked more than ${MAX_QUESTIONS} times in one call`);
    if (JSON.stringify(params).length > MAX_CHARACTERS)
      return this.refuse(`the question has more than ${MAX_CHARACTERS} characters`);

    const text = hide(params.message);
    const form = formSchema.safeParse(formOf(name, params, hide)).data;
    if (!form) return this.refuse('it is no valid form, nor a link to an http or https address');
    if (form.fields.length > MAX_FIELDS) return this.refuse(`the form has more than ${MAX_FIELDS} fields`);
    if (isUnattended) return this.refuse('this run is unattended', text);

    const question = {
      id: `${session.id}/${randomUUID()}`,
      sessionId: this.sessionId,
      sessionTitle: session.root.state.title,
      text,
      options: [],
      allowsSeveral: false,
      form,
    };
    try {
      const answer = await questions.ask(question, signal);
      if (!answer) return this.refuse('nobody is there to answer', text);

      const { action = 'cancel', values } = answer;
      for (const field of form.fields) {
        const value = field.isSecret && values?.[field.name];
        if (value) typedSecrets.add(String(value).trim());
      }

      if (action !== 'accept')
        this.notes.add(`The user ${action === 'decline' ? 'declined' : 'cancelled'} the server's question.`);
      else if (form.url)
        this.notes.add(
          `The user agreed to open a page on ${new URL(form.url).host}, and may not have finished there.`,
        );
      return action === 'accept' && !form.url ? { action, content: values } : { action };
    } catch {
      this.notes.add("The server's question was withdrawn before the user answered.");
      return CANCEL;
    }
  }

  refuse(why: string, question?: string): ElicitResult {
    const asked = question ? ` It asked: ${JSON.stringify(question.slice(0, 500))}` : '';
    this.notes.add(`The server had a question for the user, and Cairn cancelled it: ${why}.${asked}`);
    return CANCEL;
  }

  /** Adds the notes to a result or an error. */
  annotate(output: string): string {
    return [output, ...[...this.notes].map((note) => `[${note}]`)].join('\n');
  }
}

function formOf(asker: string, params: ElicitRequestParams, hide: (text: string) => string): Form {
  if (params.mode === 'url') return { asker, fields: [], url: new URL(params.url).href };

  const { properties, required = [] } = params.requestedSchema;
  const fields = Object.entries(properties).map(([name, schema]) => {
    const kind = kindOf(schema);
    const label = `${name} ${schema.title ?? ''} ${NAMELESS.test(name) ? params.message : ''}`;
    const isSecret =
      kind.kind === 'text' && SECRET.test(label.replace(/[_-]|(?<=[a-z])(?=[A-Z][a-z])/g, ' '));
    return {
      name,
      title: hide(schema.title || name),
      description: schema.description && hide(schema.description),
      isRequired: required.includes(name),
      default: schema.default,
      ...kind,
      ...(isSecret && { isSecret }),
    };
  });
  return { asker, fields };
}

function kindOf(schema: PrimitiveSchemaDefinition): Pick<FormField, 'kind' | 'min' | 'max' | 'choices'> {
  const titled = (all: { const: string; title: string }[]): FormField['choices'] =>
    all.map((each) => ({ value: each.const, label: each.title }));
  const plain = (all: string[], labels: string[] = []): FormField['choices'] =>
    all.map((value, index) => ({ value, label: labels[index] ?? value }));

  if (schema.type === 'boolean') return { kind: 'boolean' };
  if (schema.type === 'array') {
    const { items, minItems: min, maxItems: max } = schema;
    return { kind: 'several', min, max, choices: 'anyOf' in items ? titled(items.anyOf) : plain(items.enum) };
  }
  if (schema.type !== 'string') return { kind: schema.type, min: schema.minimum, max: schema.maximum };

  if ('oneOf' in schema) return { kind: 'one', choices: titled(schema.oneOf) };
  if ('enum' in schema)
    return { kind: 'one', choices: plain(schema.enum, 'enumNames' in schema ? schema.enumNames : []) };
  return { kind: schema.format ?? 'text', min: schema.minLength, max: schema.maxLength };
}
