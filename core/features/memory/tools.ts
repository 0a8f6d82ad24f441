import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { rankByKeywords } from '../../workspace/keywords';
import { memoryTypeSchema } from './memory-file';
import { findMemory, placeOf, USER_PLACE, type Memory, type MemoryStore } from './memory-store';
import { UserError } from '../../errors/user-error';
import { defineTool, ToolError, type Tool } from '../../tools/tool';

const MAX_MATCHES = 5;

const scopeSchema = z.enum(['project', 'user']);

function scopeOf({ place }: Memory): z.infer<typeof scopeSchema> {
  return place === USER_PLACE ? 'user' : 'project';
}

/** A memory as the model reads it. */
export function describeMemory(memory: Memory): string {
  const { name, type, changedAt, description, body } = memory;
  const date = new Date(changedAt).toISOString().slice(0, 10);
  const text = body.startsWith(description) ? body : `${description}\n${body}`;
  return `${name} (scope ${scopeOf(memory)}, type ${type}, saved ${date}):\n${text}`;
}

/**
 * These reach nothing but the memories of the session's own project and user, and all that they change can be
 * restored. So they declare no effects, and run unless a rule names them.
 */
export function memoryTools(store: MemoryStore): Tool[] {
  return [
    defineTool({
      name: 'memory_save',
      description:
        'Remember one lasting fact for later sessions. The same name replaces it. No secrets, and nothing that the files already say.',
      schema: z.object({
        name: z.string().describe('A few words'),
        content: z.string(),
        description: z.string().default('').describe('One line for the index'),
        type: memoryTypeSchema.default('project'),
        scope: scopeSchema.optional().describe('user: holds in every project'),
      }),
      label: phrase('tool.memory_save'),
      subject: ({ name }) => name,
      effects: () => ({}),

      async run({ name, content: body, description, type, scope }, { session, hideKeys }) {
        const workspace = await store.ownerOf(session.state.workspace);
        const present = findMemory(await store.visibleIn(workspace), name);
        const usual = present ? scopeOf(present) : type;
        const folder = (scope ?? usual) === 'user' ? null : workspace;

        const fact = { type, description, body, session: session.id };
        await store.save(placeOf(folder), name, fact, { hideKeys, folder }).catch(refuse);
        return { output: `Saved for ${folder === null ? 'every project' : 'this project'}.` };
      },
    }),

    defineTool({
      name: 'memory_search',
      description: 'Read memories from earlier sessions, by name or keywords. With no query, list them.',
      schema: z.object({ query: z.string().default('') }),
      isParallel: true,
      label: phrase('tool.memory_search'),
      subject: ({ query }) => query,
      effects: () => ({}),

      async run({ query }, { session }) {
        const memories = await store.visibleIn(session.state.workspace);
        if (memories.length === 0) return { output: 'There are no memories yet.' };
        if (!query.trim())
          return { output: memories.map(({ name, description }) => `${name}: ${description}`).join('\n') };

        const named = findMemory(memories, query);
        const matches = [...new Set([...(named ? [named] : []), ...(await rankByKeywords(memories, query))])];
        const found = matches.slice(0, MAX_MATCHES).map(describeMemory).join('\n\n');
        return { output: found || 'No memory matches. Try other words, or no query to list them all.' };
      },
    }),

    defineTool({
      name: 'memory_forget',
      description: 'Forget a memory that is wrong or unwanted.',
      schema: z.object({ name: z.string(), scope: scopeSchema.optional() }),
      label: phrase('tool.memory_forget'),
      subject: ({ name }) => name,
      effects: () => ({}),

      async run({ name, scope }, { session }) {
        const visible = await store.visibleIn(session.state.workspace);
        const memory = findMemory(
          visible.filter((each) => !scope || scopeOf(each) === scope),
          name,
        );
        if (!memory) throw new ToolError('There is no memory of that name. Find it with memory_search.');

        await store.forget(memory.place, memory.name).catch(refuse);
        return {
          output: `Forgot the ${scopeOf(memory)} memory ${memory.name}. The user can restore it in Settings.`,
        };
      },
    }),
  ];
}

function refuse(error: unknown): never {
  throw error instanceof UserError ? new ToolError(error.message) : error;
}
