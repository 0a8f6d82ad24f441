import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { rankByKeywords } from '../../workspace/keywords';
import { logChange } from './changes';
import { freePlaces, type TrustServices } from './free-places';
import { memoryTypeSchema, versionOf } from './memory-file';
import { checkedFact, findMemory, type Memory, type MemoryStore } from './memory-store';
import { placeOf, readersOf, USER_PLACE } from './places';
import { UserError } from '../../errors/user-error';
import type { Effects } from '../../permissions/effects';
import { narrowerMode } from '../../permissions/policy';
import type { Session } from '../../session/session';
import { defineTool, ToolError, type Tool } from '../../tools/tool';

const MAX_MATCHES = 5;

const READERS = { all: 'every project', folder: 'this project', noFolder: 'sessions with no folder' };

const scopeSchema = z.enum(['project', 'user']);
type Scope = z.infer<typeof scopeSchema>;

/** A session's memories just before a call is judged. The call runs on the same, so it changes only what was judged. */
interface Situation {
  folder: string | null;
  visible: Memory[];
  free: string[];
}

/** `type` is only there for a memory that is to be saved. */
interface Wanted {
  name: string;
  scope?: Scope;
  type?: string;
}

function scopeOf({ place }: Memory): Scope {
  return place === USER_PLACE ? 'user' : 'project';
}

/** A memory as the model reads it. */
export function describeMemory(memory: Memory): string {
  const { name, type, changedAt, description, body } = memory;
  const date = new Date(changedAt).toISOString().slice(0, 10);
  const text = body.startsWith(description) ? body : `${description}\n${body}`;
  return `${name} (scope ${scopeOf(memory)}, type ${type}, saved ${date}):\n${text}`;
}

/** The tools for memories. All that they change can be undone, so they ask only before they write for other folders. */
export class MemoryTools {
  readonly list: Tool[];
  private readonly changing: Tool[];
  private readonly situations = new WeakMap<Session, Situation>();

  constructor(
    private readonly store: MemoryStore,
    private readonly services: TrustServices,
  ) {
    const [save, forget] = [this.saveTool(), this.forgetTool()];
    this.changing = [save, forget];
    this.list = [save, searchTool(store), forget];
  }

  /** The gate asks for a call's effects synchronously, so what they depend on is read first. */
  async prepare(session: Session, tool: Tool): Promise<undefined> {
    if (!this.changing.includes(tool)) return;

    this.situations.delete(session);
    const folder = await this.store.ownerOf(session.state.workspace);
    const [visible, free] = await Promise.all([
      this.store.visibleIn(folder),
      freePlaces(this.services, session),
    ]);
    this.situations.set(session, { folder, visible, free });
  }

  private targetOf(
    { name, scope, type }: Wanted,
    session: Session,
  ): Situation & { place: string; present?: Memory } {
    const situation = this.situations.get(session);
    if (!situation) throw new ToolError('The memories could not be read. Try again.');

    const inScope = situation.visible.filter((each) => !scope || scopeOf(each) === scope);
    const present = findMemory(inScope, name);
    const place = present?.place ?? ((scope ?? type) === 'user' ? USER_PLACE : placeOf(situation.folder));
    return { ...situation, place, present };
  }

  /** It is a question, so that `plan` mode asks too, and no rule of a folder's can answer it. */
  private effectsOf(wanted: Wanted, session: Session): Effects {
    const { place, free } = this.targetOf(wanted, session);
    if (free.includes(place) || narrowerMode(session.root.state.mode, session.state.mode) === 'bypass')
      return {};
    return { question: phrase(place === USER_PLACE ? 'memory.asks.all' : 'memory.asks.moved') };
  }

  private saveTool(): Tool {
    return defineTool({
      name: 'memory_save',
      isLasting: true,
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
      effects: (args, _, session) => this.effectsOf(args, session),

      preview: (args, { session, hideKeys }) =>
        refusing(async () => {
          const { present } = this.targetOf(args, session);
          const fact = checkedFact(args.name, { ...args, body: args.content }, hideKeys);
          return {
            detail: textOf({ ...fact, name: args.name }),
            summary: present && [phrase('memory.replaces', { text: present.description })],
            basis: '',
          };
        }),

      run: (args, { session, hideKeys }) =>
        refusing(async () => {
          const { name, content: body, description, type } = args;
          const { place, folder, present } = this.targetOf(args, session);
          const fact = checkedFact(name, { type, description, body, session: session.id }, hideKeys);

          const options = { hideKeys, folder: place === USER_PLACE ? null : folder, check: isStill(present) };
          await logChange(session, await this.store.save(place, name, fact, options), fact);
          return { output: `Saved for ${READERS[readersOf(place)]}.` };
        }),
    });
  }

  private forgetTool(): Tool {
    const memoryOf = (wanted: Wanted, session: Session): Memory => {
      const { present } = this.targetOf(wanted, session);
      if (!present) throw new ToolError('There is no memory of that name. Find it with memory_search.');
      return present;
    };

    return defineTool({
      name: 'memory_forget',
      isLasting: true,
      description: 'Forget a memory that is wrong or unwanted.',
      schema: z.object({ name: z.string(), scope: scopeSchema.optional() }),
      label: phrase('tool.memory_forget'),
      subject: ({ name }) => name,
      effects: (args, _, session) => this.effectsOf(args, session),
      preview: async (args, { session, hideKeys }) => ({
        detail: hideKeys(textOf(memoryOf(args, session))),
        basis: '',
      }),

      run: (args, { session }) =>
        refusing(async () => {
          const memory = memoryOf(args, session);
          await logChange(session, await this.store.forget(memory.place, memory.name, isStill(memory)));
          return {
            output: `Forgot the ${scopeOf(memory)} memory ${memory.name}. The user can restore it in Settings.`,
          };
        }),
    });
  }
}

function searchTool(store: MemoryStore): Tool {
  return defineTool({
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
  });
}

/** Every word that a later session would read. */
function textOf({ name, description, body }: Pick<Memory, 'name' | 'description' | 'body'>): string {
  return [name, ...(body.startsWith(description) ? [] : [description]), body].join('\n');
}

/** The user may have taken minutes to answer. */
function isStill(judged: Memory | undefined): (present: Memory | undefined) => void {
  return (present) => {
    if (versionOf(present) !== versionOf(judged))
      throw new ToolError('The memory has changed meanwhile, so nothing was done. Read it again.');
  };
}

function refusing<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    throw error instanceof UserError ? new ToolError(error.message) : error;
  });
}
