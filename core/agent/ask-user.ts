import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { defineTool, type Tool, type ToolResult } from '../tools/tool';
import type { Question, QuestionAnswer, QuestionBroker } from './question-broker';

/** What fits on a card, and can be chosen by one digit in a terminal. */
const MAX_OPTIONS = 9;
const MAX_OPTION = 300;
const MAX_QUESTION = 2000;

const DECIDE = 'Decide for yourself, go on, and say in your reply what you assumed.';

/** `present` turns the answer into the result, and gets `undefined` if nobody answered. */
export function askUser(questions: QuestionBroker, present = resultOf): Tool {
  return defineTool({
    name: 'ask_user',
    description:
      'Ask the user a question that is theirs to settle, and wait. They can always answer in their own words.',
    schema: z.object({
      question: z.string().trim().min(1).max(MAX_QUESTION),
      options: z.array(z.string().trim().min(1).max(MAX_OPTION)).max(MAX_OPTIONS).optional(),
      multiple: z.boolean().optional().describe('Whether several options may be chosen'),
    }),
    isListed: true,
    isRootOnly: true,
    label: phrase('tool.ask_user'),
    subject: ({ question }) => question,
    effects: () => ({}),

    async run(
      { question: text, options = [], multiple = false },
      { session, ids, signal, hideKeys, isUnattended },
    ) {
      const question: Question = {
        id: `${session.id}/${ids.step}/${ids.call}`,
        sessionId: session.root.id,
        sessionTitle: session.root.state.title,
        text: hideKeys(text),
        options: [...new Set(options.map(hideKeys))],
        allowsSeveral: multiple,
      };

      return present(question, await questions.ask(question, signal, isUnattended));
    },
  });
}

/** It repeats the question, because it is kept when the call that asked is compacted away. */
function resultOf({ text, options }: Question, answer: QuestionAnswer | undefined): ToolResult {
  if (!answer) return { output: `Nobody is there to answer. ${DECIDE}` };

  const chosen = options.filter((_, index) => answer.chosen?.includes(index));
  const written = answer.text?.trim();
  const lines = [
    ...chosen.map((option) => `The user chose: ${option}`),
    ...(written ? [`The user wrote: ${written}`] : []),
  ];
  if (lines.length === 0) lines.push(`The user leaves it to you. ${DECIDE}`);
  return { output: [`You asked: ${text}`, ...lines].join('\n'), isKept: true };
}
