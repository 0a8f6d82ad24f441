import type {
  McpServer,
  NewSessionRequest,
  NewSessionResponse,
  ResumeSessionRequest,
  ResumeSessionResponse,
  SessionModeState,
} from '@agentclientprotocol/sdk';
import { MODES } from '../../../core/config/schema';
import type { Engine } from '../../../core/engine';
import { UserError } from '../../../core/errors/user-error';
import type { Session } from '../../../core/session/session';
import { realFolder } from '../../../core/workspace/folder';
import { sayIn } from '../../../resources/translations';
import type { Editor } from './editor';
import { Thread } from './thread';

/** What reports show in place of a file, as the origin of the editor's servers. */
const SERVER_SOURCE = 'ACP';

/** The sessions that the editor has open. */
export class Threads {
  private readonly open = new Map<string, Thread>();
  private readonly created = new WeakSet<Session>();

  constructor(
    private readonly engine: Engine,
    private readonly editor: Editor,
  ) {}

  find(id: string): Thread | undefined {
    return this.open.get(id);
  }

  get(id: string): Thread {
    const thread = this.find(id);
    if (!thread) throw new UserError('acp.notOpen', { id });
    return thread;
  }

  async create({ cwd, mcpServers }: NewSessionRequest): Promise<NewSessionResponse> {
    const id = await this.engine.call('session.create', { workspace: await realFolder(cwd) });
    const session = await this.engine.sessions.get(id);
    this.created.add(session);

    await this.add(session, cwd, mcpServers, false);
    return { sessionId: id, modes: this.modesOf(session) };
  }

  async reopen(
    { sessionId, cwd, mcpServers = [] }: ResumeSessionRequest,
    { replays }: { replays: boolean },
  ): Promise<ResumeSessionResponse> {
    const session = await this.engine.sessions.get(sessionId);
    await session.log.catchUp();

    const { parent, workspace } = session.state;
    if (parent) throw new UserError('error.subagentSession', { id: parent });
    if (workspace !== (await realFolder(cwd)))
      throw new UserError('acp.otherFolder', { path: workspace ?? session.scratchFolder });

    await this.add(session, cwd, mcpServers, replays);
    return { modes: this.modesOf(session) };
  }

  async close(id: string): Promise<void> {
    const thread = this.get(id);
    const { session } = thread;
    this.open.delete(id);
    await thread.close();
    await Promise.all([this.engine.mcp.setSessionServers(id, SERVER_SOURCE, {}), this.engine.shells.end(id)]);
    if (!this.created.has(session)) return;

    // Editors start a session whenever their panel opens. One that stayed empty would only clutter every list.
    await session.log.catchUp();
    if (!session.state.title && !session.isOpenElsewhere) await this.engine.sessions.discard(session);
  }

  /** Nobody is left to tell of a session that has gone from the disk meanwhile. */
  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.open.keys()].map((id) => this.close(id)));
  }

  private async add(session: Session, cwd: string, servers: McpServer[], replays: boolean): Promise<void> {
    const { engine, editor } = this;
    const before = this.find(session.id);
    const thread = new Thread(engine, editor, session, cwd);
    this.open.set(session.id, thread);

    await before?.close();
    await engine.mcp.setSessionServers(session.id, SERVER_SOURCE, byName(servers, entryOf));
    await thread.start(replays);
  }

  private modesOf({ state }: Session): SessionModeState {
    const say = sayIn(this.editor.language);
    return {
      currentModeId: state.mode,
      availableModes: MODES.map((id) => ({
        id,
        name: say(`mode.${id}`),
        description: say(`mode.${id}.hint`),
      })),
    };
  }
}

/** A server as the config would have it. */
function entryOf(server: McpServer): object {
  const valueOf = ({ value }: { value: string }): string => value;
  return 'type' in server
    ? { type: server.type, url: server.url, headers: byName(server.headers, valueOf) }
    : { command: server.command, args: server.args, env: byName(server.env, valueOf) };
}

function byName<Item extends { name: string }, Value>(
  items: Item[],
  valueOf: (item: Item) => Value,
): Record<string, Value> {
  return Object.fromEntries(items.map((item) => [item.name, valueOf(item)]));
}
