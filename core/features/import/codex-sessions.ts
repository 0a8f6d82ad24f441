import { basename, join } from 'node:path';
import { walkFiles, type WalkedFile } from '../../files/walk-files';
import type { JsonObject } from '../../model/json';
import { happeningsOf } from './codex-items';
import { objectAt, textAt, timeAt, type Item, type SessionFile, type Transcript } from './items';
import { recordsOf } from './json-lines';

/** A thread that was taken back to an earlier turn goes on in a file with a second id. */
const ROLLOUT = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?([^_]+?)(?:_(.+?))?\.jsonl(?:\.zst)?$/;

/** By the id of each file. */
type Rollouts = Map<string, WalkedFile & { thread: string }>;

export async function codexSessions(codexHome: string): Promise<SessionFile[]> {
  const rollouts: Rollouts = new Map();

  for (const folder of ['sessions', 'archived_sessions']) {
    for await (const file of walkFiles(join(codexHome, folder), () => true, 'skip')) {
      const [, thread = '', id = thread] = ROLLOUT.exec(basename(file.path)) ?? [];
      // While Codex compresses a file both exist, and the plain one comes first.
      if (id && file.info.isFile() && !rollouts.has(id)) rollouts.set(id, { ...file, thread });
    }
  }

  // Ids sort by time, so a thread's latest file is its last.
  const isFirst = (id: string): number => Number(rollouts.get(id)?.thread === id);
  const sorted = [...rollouts].sort(([a], [b]) => isFirst(b) - isFirst(a) || (a < b ? -1 : 1));
  const latest = new Map(sorted.map(([, file]) => [file.thread, file]));
  let names: Promise<Map<string, string>> | undefined;

  return [...latest.values()].map(({ path, info, thread }) => ({
    key: thread,
    path,
    stamp: `${info.size}:${info.mtimeMs}`,
    changedAt: info.mtimeMs,
    isSession: () => isSession(path),
    async open(signal) {
      const transcript = await open(() => threadOf(path, rollouts, signal), Math.round(info.mtimeMs));
      return { ...transcript, title: (await (names ??= namesIn(codexHome))).get(thread) || transcript.title };
    },
  }));
}

/** The names that the user has given to threads. The last for each counts. */
async function namesIn(codexHome: string): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  try {
    for await (const record of recordsOf(join(codexHome, 'session_index.jsonl')))
      names.set(textAt(record?.id), textAt(record?.thread_name));
  } catch {
    // Most homes have no such file, and a session's first message then stands for its title.
  }
  return names;
}

async function isSession(path: string): Promise<boolean> {
  for await (const record of recordsOf(path)) {
    if (record?.type === 'session_meta') {
      const { source, thread_source: kind, history_base: base } = objectAt(record.payload);
      const { subagent, internal } = objectAt(source);
      if (subagent ?? internal ?? /^(subagent|guardian|memory)/.test(textAt(kind))) return false;
      if (base) return true;
    }
    if (record && happeningsOf(record, '').length > 0) return true;
  }
  return false;
}

/** A file's records, with those of the earlier files that a fork or a revert builds on. */
async function* threadOf(
  path: string,
  rollouts: Rollouts,
  signal: AbortSignal,
  end?: number,
  later: string[] = [],
): AsyncGenerator<JsonObject | undefined> {
  let isFirst = true;

  for await (const record of recordsOf(path, signal, end)) {
    yield record;
    const base = objectAt(isFirst && objectAt(record?.payload).history_base);
    isFirst = false;
    if (!base.thread_id) continue;

    const earlier = rollouts.get(textAt(base.thread_id))?.path;
    const through = Number(base.end_byte_offset);
    if (earlier && through >= 0 && !later.includes(earlier))
      yield* threadOf(earlier, rollouts, signal, through, [...later, path]);
    else yield undefined;
  }
}

async function open(
  read: () => AsyncIterable<JsonObject | undefined>,
  changedAt: number,
): Promise<Transcript> {
  const outline: Omit<Transcript, 'items'> = { damagedLines: 0 };
  const turnStarts: number[] = [];
  const rolledBack: [from: number, to: number][] = [];
  let lines = 0;

  for await (const record of read()) {
    const line = lines++;
    if (!record) {
      outline.damagedLines++;
      continue;
    }

    const payload = objectAt(record.payload);
    outline.startedAt ??= timeAt(record.timestamp);
    if (record.type === 'session_meta' || record.type === 'turn_context')
      outline.folder ||= textAt(payload.cwd);
    if (payload.type === 'thread_name_updated') outline.title = textAt(payload.thread_name);
    if (payload.role === 'user' && happeningsOf(record, '')[0]?.kind === 'message') turnStarts.push(line);

    const count = payload.type === 'thread_rolled_back' ? Number(payload.num_turns) : 0;
    if (count >= 1) rolledBack.push([turnStarts.splice(-count)[0] ?? line, line]);
  }

  async function* items(): AsyncGenerator<Item> {
    let time = outline.startedAt ?? changedAt;
    let model = '';
    let line = -1;
    let task: 'none' | 'started' | 'asked' = 'none';

    for await (const record of read()) {
      if (++line >= lines) return;
      if (!record || rolledBack.some(([from, to]) => line >= from && line < to)) continue;

      const payload = objectAt(record.payload);
      if (record.type === 'turn_context') model = textAt(payload.model);
      if (payload.type === 'task_started') task = 'started';
      if (payload.type === 'task_complete' || payload.type === 'turn_aborted') task = 'none';
      time = timeAt(record.timestamp) ?? time;

      for (const each of happeningsOf(record, model)) {
        if (each.kind === 'message') each.steers = task === 'asked';
        if (each.kind === 'message' && task === 'started') task = 'asked';
        yield { ...each, key: textAt(record.timestamp), time };
      }
    }
  }
  return { ...outline, items };
}
