import { askUser } from '../../../agent/ask-user';
import type { QuestionBroker } from '../../../agent/question-broker';
import { UserError } from '../../../errors/user-error';
import type { Tool } from '../../../tools/tool';

/** The model's own tool, except that no node can decide for itself where nobody answers. */
export function askTool(questions: QuestionBroker): Tool {
  return askUser(questions, ({ options }, given) => {
    const chosen = options.filter((_, index) => given?.chosen?.includes(index));
    const answer = [...chosen, given?.text?.trim()].filter(Boolean).join('\n');

    if (!answer) throw new UserError('node.noAnswer');
    return { output: answer, data: { answer } };
  });
}
