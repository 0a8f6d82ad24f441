import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import budgetEn from '../../../resources/tour/budget.en.md?raw';
import budgetZh from '../../../resources/tour/budget.zh.md?raw';
import { sayIn, type Language } from '../../../resources/translations';
import { replaceFile } from '../../files/replace-file';
import { callsOf, type AskOptions, type Message, type Reply } from '../../model/protocol';
import { ReplyBuilder } from '../../model/reply-builder';
import { NO_USAGE } from '../../model/usage';
import type { Todo } from '../../session/events';
import type { Session } from '../../session/session';
import type { SessionStore } from '../../session/session-store';
import type { Feature } from '../../agent/feature';
import type { TurnRunner } from '../../agent/turn-runner';

/** About the pace of a real model, so that the reader can follow. */
const PIECE_MS = 25;

const FILE = 'budget.md';
const BUDGETS: Record<Language, string> = { en: budgetEn, zh: budgetZh };

/** The only scripted model in the product. Everything around it is real: the loop, the tools and the gate. */
export const tour: Feature = {
  stage: 'answer',

  route({ session }) {
    const language = session.state.tour;
    if (!language) return undefined;

    return {
      identity: { provider: 'tour', model: 'scripted-tour' },
      ask: ({ messages }, options) => perform(nextLine(messages, language), options),
    };
  },
};

/** Copies the sample project into a new session's scratch workspace, and gives the task. */
export async function startTour(
  sessions: SessionStore,
  turns: TurnRunner,
  language: Language,
): Promise<Session> {
  const say = sayIn(language);
  const session = await sessions.create({ title: say('tour.title'), tour: language });
  try {
    await replaceFile(join(session.scratchFolder, FILE), BUDGETS[language]);
    await turns.start(session, say('tour.task'));
  } catch (error) {
    await sessions.discard(session);
    throw error;
  }
  return session;
}

interface Line {
  text: string;
  calls?: [name: string, args: object][];
}

/** The script. Its figures come from the tools' real results, and it heeds a denial. */
function nextLine(messages: Message[], language: Language): Line {
  const say = sayIn(language);
  const todos = (done: number): [string, object] => {
    const items = [say('tour.todoRead'), say('tour.todoAdd'), say('tour.todoFix')];
    const statusOf = (index: number): Todo['status'] => (index === done ? 'in_progress' : 'pending');
    return [
      'todo_set',
      {
        todos: items.map((content, index) => ({
          content,
          status: index < done ? 'completed' : statusOf(index),
        })),
      },
    ];
  };

  const budget = resultOf(messages, 'read_file');
  const sum = resultOf(messages, 'calculator');
  const edit = resultOf(messages, 'edit_file');

  if (budget?.isError || sum?.isError) return { text: say('tour.end') };
  if (!budget) {
    return {
      text: say('tour.look'),
      calls: [todos(0), ['list_directory', {}], ['read_file', { file_path: FILE }]],
    };
  }
  if (!sum) {
    const costs = [...budget.output.matchAll(/(\d+) \|$/gm)].map(([, cost]) => cost);
    return { text: say('tour.add'), calls: [todos(1), ['calculator', { expression: costs.join(' + ') }]] };
  }
  if (!edit) {
    const total = /: (\d+)$/m.exec(budget.output)?.[1] ?? '';
    const change = { file_path: FILE, old_string: `: ${total}`, new_string: `: ${sum.output}` };
    return { text: say('tour.fix', { sum: sum.output, total }), calls: [todos(2), ['edit_file', change]] };
  }

  const last = messages.at(-1);
  if (last?.role !== 'tool') return { text: say('tour.end') };
  if (edit.isError) return { text: `${say('tour.denied')}\n\n${say('tour.end')}` };
  return last === edit
    ? { text: '', calls: [todos(3)] }
    : { text: `${say('tour.fixed', { sum: sum.output })}\n\n${say('tour.end')}` };
}

function resultOf(messages: Message[], tool: string): Extract<Message, { role: 'tool' }> | undefined {
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? callsOf(message.blocks) : []));
  const id = calls.findLast((call) => call.name === tool)?.id;
  return messages.filter((message) => message.role === 'tool').find((message) => message.callId === id);
}

async function perform({ text, calls = [] }: Line, { signal, step, onDelta }: AskOptions): Promise<Reply> {
  const builder = new ReplyBuilder(step);

  for (const piece of text.match(/[^]{1,4}/gu) ?? []) {
    await delay(PIECE_MS, undefined, { signal });
    for (const delta of builder.add({ type: 'text', text: piece })) onDelta?.(delta);
  }
  for (const [index, [name, args]] of calls.entries())
    builder.add({ type: 'call', index, name, arguments: JSON.stringify(args) });

  return { blocks: builder.finish().blocks, stop: { reason: 'done', raw: 'stop' }, usage: NO_USAGE, cost: 0 };
}
