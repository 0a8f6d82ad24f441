import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { todoSchema, type Todo } from '../session/event-parts';
import type { Evidence } from '../session/events';
import type { Session } from '../session/session';
import { defineTool, ToolError, type Tool, type ToolContext, type ToolResult } from './tool';

const MAX_TODOS = 200;

const MARKS: Record<Todo['status'], string> = { pending: '[ ]', in_progress: '[~]', completed: '[x]' };

const givenSchema = todoSchema
  .omit({ evidence: true })
  .extend({ verified_by: z.string().trim().optional().describe('Exact command you ran') });
type Given = z.infer<typeof givenSchema>;

export const todoTools: Tool[] = [
  defineTool({
    name: 'todo_set',
    description: 'Replace the todo list that the user sees.',
    schema: z.object({ todos: z.array(givenSchema) }),
    isListed: true,
    label: phrase('tool.todo_set'),
    subject: ({ todos }) => todos.find((todo) => todo.status === 'in_progress')?.content ?? '',
    effects: () => ({}),
    run: ({ todos }, context) => setTodos(todos, context),
  }),

  defineTool({
    name: 'todo_add',
    description: 'Add one item to the end of the todo list.',
    schema: givenSchema.extend({ status: todoSchema.shape.status.default('pending') }),
    label: phrase('tool.todo_add'),
    subject: ({ content }) => content,
    effects: () => ({}),
    run: (todo, context) => setTodos([...context.session.state.todos, todo], context),
  }),

  defineTool({
    name: 'todo_list',
    description: 'Show the todo list.',
    schema: z.object({}),
    isParallel: true,
    label: phrase('tool.todo_list'),
    effects: () => ({}),
    run: (_, { session }) => describe(session.state.todos),
  }),
];

async function setTodos(given: Given[], { session, ids }: ToolContext): Promise<ToolResult> {
  if (given.length > MAX_TODOS)
    throw new ToolError(`The list holds at most ${MAX_TODOS} items. Merge or drop some.`);

  const named = given.flatMap((todo) => (todo.status === 'completed' && todo.verified_by) || []);
  const runs = await findRuns(session, named);

  const todos = given.map(({ content, status, verified_by: command }): Todo => {
    if (status !== 'completed') return { content, status };

    // The list is sent whole each time, and an item need not name its command again.
    const earlier = session.state.todos.find((todo) => todo.content === content)?.evidence;
    return { content, status, evidence: command ? runs.get(command) : earlier };
  });
  session.log.append({ type: 'todos.set', ...ids, todos });

  const notes = [...new Set(named)]
    .filter((command) => !runs.has(command))
    .map((command) => `[Not verified: no finished run of exactly \`${command}\` in this session.]`);
  return { output: [describe(todos).output, ...notes].join('\n') };
}

function describe(todos: Todo[]): ToolResult {
  const lines = todos.map(({ status, content, evidence }) => {
    const failure = evidence && evidence.outcome !== 'ok' ? ' (its check did not pass)' : '';
    return `${MARKS[status]} ${content}${failure}`;
  });
  return { output: lines.join('\n') || 'No todos.' };
}

/** The latest finished run of each of these commands, as the log has it. A model can name a run, and never describe one. */
async function findRuns(session: Session, commands: string[]): Promise<Map<string, Evidence>> {
  const runs = new Map<string, Evidence>();
  if (commands.length === 0) return runs;

  const open = new Map<string, { subject: string; isStarted: boolean }>();

  const stop = await session.log.follow((event) => {
    if (event.type === 'call.opened' && event.card.view === 'terminal')
      open.set(event.call, { subject: event.card.subject, isStarted: false });

    const run = 'call' in event ? open.get(event.call) : undefined;
    if (run && event.type === 'call.started') run.isStarted = true;
    if (!run || event.type !== 'call.finished') return;

    const { seq, step, call, outcome, exitCode } = event;
    open.delete(call);
    // A call that went well with no exit status only started a task.
    if (!run.isStarted || (outcome === 'ok' && exitCode === undefined)) return;

    for (const command of commands.filter((each) => isShownAs(each, run.subject)))
      runs.set(command, { command: run.subject, seq, step, call, outcome, exitCode });
  });
  stop();
  return runs;
}

/** A card holds only the start of a very long command. */
function isShownAs(command: string, subject: string): boolean {
  return command === subject || (subject.endsWith('…') && command.startsWith(subject.slice(0, -1)));
}
