import { appendFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../../files/private-modes';
import { parseJson } from '../../model/json';
import type { Block } from '../../model/protocol';
import { aliasesOf } from '../../permissions/tool-names';
import type { LoggedEvent } from '../../session/events';
import type { Session } from '../../session/session';
import { standingEvents } from '../../session/standing-events';
import type { RunnableHook } from './hook-definitions';

interface Progress {
  /** How far the log has been copied, and how large that made the file. */
  offset: number;
  bytes: number;
  rewinds: string;
  parent: string | null;
}

const copies = new WeakMap<Session, Promise<Progress | undefined>>();

/** A hook that was written for Claude Code reads the session in its format. */
export function transcriptPath(session: Session, { dialect }: RunnableHook): string {
  return dialect === 'claude' ? join(session.folder, 'claude-transcript.jsonl') : session.log.path;
}

/** Brings a hook's transcript up to date, and gives its path. */
export async function transcriptFor(session: Session, hook: RunnableHook, cwd: string): Promise<string> {
  const path = transcriptPath(session, hook);
  if (path === session.log.path) return path;

  const copying = Promise.resolve(copies.get(session)).then((known) => copy(session, path, cwd, known));
  // After a failure, the next hook starts afresh.
  copies.set(
    session,
    copying.catch(() => undefined),
  );
  await copying;
  return path;
}

async function copy(session: Session, path: string, cwd: string, known?: Progress): Promise<Progress> {
  const rewinds = JSON.stringify(session.state.rewound);
  const size = (await stat(path).catch(() => undefined))?.size;
  const goesOn = known !== undefined && known.bytes === size && known.rewinds === rewinds;
  if (!goesOn) await writeFile(path, '', { mode: PRIVATE_FILE });

  const { offset } = session.log.progress;
  let { bytes, parent } = goesOn ? known : { bytes: 0, parent: null };

  for await (const events of standingEvents(session, goesOn ? known.offset : 0, offset)) {
    let lines = '';
    for (const event of events) {
      const message = messageOf(event);
      if (!message) continue;

      const uuid = `${session.id}-${event.seq}`;
      const timestamp = new Date(event.time).toISOString();
      const record = {
        type: message.role,
        uuid,
        parentUuid: parent,
        sessionId: session.root.id,
        cwd,
        timestamp,
      };
      lines += `${JSON.stringify({ ...record, isSidechain: session !== session.root, message })}\n`;
      parent = uuid;
    }
    await appendFile(path, lines);
    bytes += Buffer.byteLength(lines);
  }
  return { offset, bytes, rewinds, parent };
}

function messageOf(event: LoggedEvent): { role: 'user' | 'assistant'; content: unknown } | undefined {
  if (event.type === 'step.replied') return { role: 'assistant', content: event.blocks.flatMap(contentOf) };

  if (event.type === 'call.finished') {
    const result = { type: 'tool_result', tool_use_id: event.call, content: event.output };
    return { role: 'user', content: [{ ...result, is_error: event.outcome !== 'ok' }] };
  }
  const isSaid =
    event.type === 'turn.started' || event.type === 'turn.steered' || event.type === 'turn.expanded';
  return isSaid && event.text !== undefined ? { role: 'user', content: event.text } : undefined;
}

function contentOf(block: Block): object[] {
  if (block.type !== 'call') return block.type === 'text' ? [{ type: 'text', text: block.text }] : [];

  const name = aliasesOf(block.name)[0] ?? block.name;
  return [{ type: 'tool_use', id: block.id, name, input: parseJson(block.arguments) ?? {} }];
}
