import type { ElicitationPropertySchema, ElicitationSchema } from '@agentclientprotocol/sdk';
import {
  questionAnswerSchema,
  type Question,
  type QuestionAnswer,
} from '../../../core/agent/question-broker';
import { checkedValues, type Form, type FormField, type FormValue } from '../../../core/agent/question-form';
import { problemOf } from '../../../core/errors/user-error';
import { sayIn, translate } from '../../../resources/translations';
import type { Thread } from './thread';

/** An editor that answers by itself could give the same wrong answer for ever. */
const MAX_TRIES = 5;

/** Hands an MCP server's question on to the editor, and again with what is wrong if the answers do not fit. */
export async function askForm(
  { editor, outbox }: Thread,
  { id, sessionId, text }: Question,
  form: Form,
  done: AbortSignal,
): Promise<QuestionAnswer> {
  const { url, asker } = form;
  if (!editor.capabilities.elicitation?.[url ? 'url' : 'form'])
    throw new Error('The editor cannot show this question');

  const asked = `${sayIn(editor.language)('form.asks', { asker })}\n\n${text}`;
  let message = asked;
  let given: Record<string, FormValue> = {};
  await outbox.sent();

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const response = await editor.connection.client.request(
      'elicitation/create',
      url
        ? { mode: 'url', sessionId, message, url, elicitationId: id }
        : { mode: 'form', sessionId, message, requestedSchema: schemaOf(form, given) },
      { cancellationSignal: done, stopWaitingOnCancel: true },
    );
    if (response.action !== 'accept') return { action: response.action === 'decline' ? 'decline' : 'cancel' };

    given = questionAnswerSchema.shape.values.parse(response.content ?? {}) ?? {};
    try {
      checkedValues(form, given);
      return { action: 'accept', values: given };
    } catch (error) {
      message = `${asked}\n\n${translate(editor.language, problemOf(error).message)}`;
    }
  }
  return { action: 'cancel' };
}

/** What was typed before is offered again. */
function schemaOf({ fields }: Form, given: Record<string, FormValue>): ElicitationSchema {
  const typed = new Map(Object.entries(given));
  const properties = fields.map((field) => {
    const { name, title, description } = field;
    const property = { title, description, default: typed.get(name) ?? field.default, ...typeOf(field) };
    return [name, property as ElicitationPropertySchema] as const;
  });
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function typeOf({ kind, min, max, choices = [] }: FormField): object {
  const options = choices.map(({ value, label }) => ({ const: value, title: label }));

  if (kind === 'boolean') return { type: kind };
  if (kind === 'number' || kind === 'integer') return { type: kind, minimum: min, maximum: max };
  if (kind === 'one') return { type: 'string', oneOf: options };
  if (kind === 'several') return { type: 'array', items: { anyOf: options }, minItems: min, maxItems: max };
  return { type: 'string', format: kind === 'text' ? undefined : kind, minLength: min, maxLength: max };
}
