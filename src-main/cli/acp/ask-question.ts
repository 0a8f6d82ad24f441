import type { ElicitationSchema } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import {
  questionAnswerSchema,
  type Question,
  type QuestionAnswer,
} from '../../../core/agent/question-broker';
import { sayIn, type Say } from '../../../resources/translations';
import { questionIn } from '../../../resources/translations/question-wording';
import { askForm } from './ask-form';
import type { Thread } from './thread';

const filledSchema = z.object({
  choice: z.union([z.string(), z.array(z.string())]).default([]),
  text: questionAnswerSchema.shape.text,
});

/** Puts the model's question in a form. If this rejects, the model is told that nobody is there to answer. */
export async function askQuestion(
  thread: Thread,
  asked: Question,
  done: AbortSignal,
): Promise<QuestionAnswer> {
  if (asked.form) return askForm(thread, asked, asked.form, done);

  const { editor, outbox } = thread;
  if (!editor.capabilities.elicitation?.form) throw new Error('The editor shows no forms');

  const question = questionIn(editor.language, asked);
  const { sessionId, text: message, options } = question;
  const requestedSchema = formOf(question, sayIn(editor.language));
  await outbox.sent();

  const response = await editor.connection.client.request(
    'elicitation/create',
    { mode: 'form', sessionId, message, requestedSchema },
    { cancellationSignal: done, stopWaitingOnCancel: true },
  );
  if (response.action !== 'accept') return {};

  const { choice, text } = filledSchema.parse(response.content ?? {});
  const picked = [choice].flat();
  return { chosen: options.flatMap((option, index) => (picked.includes(option) ? [index] : [])), text };
}

function formOf({ options, allowsSeveral }: Question, say: Say): ElicitationSchema {
  const one = { type: 'string', enum: options } as const;
  const choice = { title: say('acp.choice'), ...(allowsSeveral ? { type: 'array', items: one } : one) };

  return {
    type: 'object',
    properties: {
      ...(options.length > 0 && { choice }),
      text: { type: 'string', title: say('acp.ownWords') },
    },
  };
}
