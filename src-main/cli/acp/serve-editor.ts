import {
  agent,
  PROTOCOL_VERSION,
  type InitializeResponse,
  type Stream,
  type ListSessionsRequest,
  type ListSessionsResponse,
} from '@agentclientprotocol/sdk';
import { modeSchema } from '../../../core/config/schema';
import type { Engine, Host } from '../../../core/engine';
import { version } from '../../../package.json';
import type { Language } from '../../../resources/translations';
import { UserError } from '../../../core/errors/user-error';
import { realFolder } from '../../../core/workspace/folder';
import { askPermission } from './ask-permission';
import { askQuestion } from './ask-question';
import type { Editor } from './editor';
import { requestErrorOf } from './request-error';
import { Threads } from './threads';

/** The SDK's main entry is version 1. An editor that asks for another is told so, and decides whether to stay. */
const INTRODUCTION: InitializeResponse = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: 'cairn', title: 'Cairn', version },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, audio: false, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { list: {}, resume: {}, close: {} },
  },
  authMethods: [],
};

interface Setting {
  language: Language;
  /** Ends the connection from our side. */
  signal?: AbortSignal;
  openEngine: (asking: Pick<Host, 'approve' | 'ask'>) => Promise<Engine>;
}

/** Answers an editor until the connection ends, closes the engine, and gives the cause of that end. */
export async function serveEditor(
  stream: Stream,
  { language, signal, openEngine }: Setting,
): Promise<unknown> {
  const engine: Engine = await openEngine({
    approve: async (request, done) => askPermission(threads.get(request.sessionId), request, done),
    ask: async (question, done) => askQuestion(threads.get(question.sessionId), question, done),
  });

  const explained =
    <Context, Result>(handle: (context: Context) => Promise<Result>) =>
    (context: Context): Promise<Result> =>
      handle(context).catch((error: unknown) => Promise.reject(requestErrorOf(error, language)));

  const connection = agent({ name: 'cairn' })
    .onRequest('initialize', ({ params }) => {
      editor.capabilities = params.clientCapabilities ?? {};
      return INTRODUCTION;
    })
    .onRequest(
      'session/new',
      explained(({ params }) => threads.create(params)),
    )
    .onRequest(
      'session/load',
      explained(({ params }) => threads.reopen(params, { replays: true })),
    )
    .onRequest(
      'session/resume',
      explained(({ params }) => threads.reopen(params, { replays: false })),
    )
    .onRequest(
      'session/close',
      explained(({ params }) => threads.close(params.sessionId)),
    )
    .onRequest(
      'session/list',
      explained(({ params }) => listSessions(engine, params)),
    )
    .onRequest(
      'session/set_mode',
      explained(async ({ params: { sessionId, modeId } }) => {
        const thread = threads.get(sessionId);
        await engine.call('session.update', { id: sessionId, mode: modeSchema.parse(modeId) });
        await thread.outbox.sent();
      }),
    )
    .onRequest(
      'session/prompt',
      explained(async ({ params, signal: withdrawn }) => ({
        stopReason: await threads.get(params.sessionId).prompt(params.prompt, withdrawn),
      })),
    )
    .onNotification('session/cancel', ({ params }) => threads.find(params.sessionId)?.cancel())
    .connect(stream);

  const editor: Editor = { connection, capabilities: {}, language };
  const threads: Threads = new Threads(engine, editor);

  if (signal?.aborted) connection.close();
  signal?.addEventListener('abort', () => connection.close());

  await connection.closed;
  await engine.close();
  await threads.closeAll();
  return connection.signal.reason;
}

const PAGE = 100;

/** Newest first. An editor cannot open a session with no folder, and has no use for one in which nothing was said. */
async function listSessions(
  { sessions }: Engine,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  if (cursor && !/^\d{1,9}$/.test(cursor)) throw new UserError('acp.badCursor');

  const folder = cwd ? await realFolder(cwd) : undefined;
  const all = (await sessions.index.all()).flatMap(({ id, title, workspace, updatedAt }) =>
    title && workspace && workspace === (folder ?? workspace)
      ? [{ sessionId: id, cwd: cwd || workspace, title, updatedAt: new Date(updatedAt).toISOString() }]
      : [],
  );

  const start = Number(cursor ?? 0);
  const end = start + PAGE;
  return { sessions: all.slice(start, end), nextCursor: end < all.length ? String(end) : undefined };
}
