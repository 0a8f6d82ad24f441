import { stat } from 'node:fs/promises';
import type { LoggedEvent, NewEvent } from './events';
import { LogWriter, readLog } from './log-file';
import { encodeEvent, type LogRecord } from './log-format';
import { isRewound } from './rewinds';
import { foldState } from './fold-state';
import { initialState } from './session-state';
import { readCache, writeCache, type Progress } from './state-cache';

/** A crash loses at most this much of a reply in progress. */
const SAVE_STREAM_MS = 750;

export type Listener = (event: LoggedEvent) => void;
type Streamed = Extract<NewEvent, { type: 'step.streamed' }>;

/** One session's file as a live sequence of events, whether we or another process write it. */
export class SessionLog {
  private readonly listeners = new Set<Listener>();
  private readonly lineListeners = new Set<Listener>();
  private writer: LogWriter | null = null;
  private reading: Promise<unknown> = Promise.resolve();
  private unsaved: { event: Streamed; timer: NodeJS.Timeout } | null = null;

  private constructor(
    readonly path: string,
    private readonly cachePath: string,
    readonly progress: Progress,
  ) {}

  static async open(path: string, cachePath: string): Promise<SessionLog> {
    const cached = await readCache(cachePath, path);
    if (cached) return new SessionLog(path, cachePath, cached);

    const start = { offset: 0, seq: 0, damagedLines: 0, isReadOnly: false, state: initialState() };
    const log = new SessionLog(path, cachePath, start);
    await log.catchUp();
    await log.saveCache();
    return log;
  }

  get isWriting(): boolean {
    return this.writer !== null;
  }

  /** Calls the listener with each new event, after the session's state has taken it in. */
  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The same, but with streamed text as the file has it: in batches, each with a number of its own. */
  subscribeToLines(listener: Listener): () => void {
    this.lineListeners.add(listener);
    return () => this.lineListeners.delete(listener);
  }

  /** Replays the events between two offsets and, with no end, goes on with new ones. None is missed or repeated, and
   * those of rewound turns are left out. */
  async follow(listener: Listener, from = 0, to?: number): Promise<() => void> {
    this.saveStream();

    let held: LoggedEvent[] | null = [];
    const relay = (event: LoggedEvent): void => {
      if (held) held.push(event);
      else listener(event);
    };
    const unsubscribe = to === undefined ? this.subscribe(relay) : (): void => {};

    try {
      for await (const { records } of readLog(this.path, from, to ?? this.progress.offset)) {
        for (const record of records)
          if (record.kind === 'event' && !isRewound(this.progress.state, record.event))
            listener(record.event);
      }
    } catch (error) {
      unsubscribe();
      throw error;
    }

    for (const event of held) listener(event);
    held = null;
    return unsubscribe;
  }

  /** Takes in what another process has appended. */
  catchUp(): Promise<void> {
    const read = async (): Promise<void> => {
      if (this.writer) return;

      const { size } = await stat(this.path);
      if (this.writer) return;
      for await (const { records, end } of readLog(this.path, this.progress.offset, size)) {
        this.progress.offset = end;
        for (const record of records) this.takeIn(record);
      }
    };
    return (this.reading = this.reading.then(read, read));
  }

  /** The caller must hold the session's lock from here until `stopWriting` resolves. */
  async startWriting(): Promise<void> {
    const writer = await LogWriter.open(this.path);
    try {
      await this.catchUp();
    } catch (error) {
      await writer.close();
      throw error;
    }
    this.writer = writer;
  }

  async stopWriting(): Promise<void> {
    const { writer } = this;
    this.dropStream();
    await this.saveCache();
    this.writer = null;
    await writer?.close();
  }

  append(event: NewEvent): void {
    if (event.type === 'step.replied') this.dropStream();
    else this.saveStream();

    this.takeIn({ kind: 'event', event: this.write(event) });
  }

  /** Appends these in one write, so that a process that dies leaves all of them or none. */
  appendAll(events: NewEvent[]): void {
    if (!this.writer) throw new Error('A session was written to without its lock');
    this.saveStream();

    const { seq } = this.progress;
    const time = Date.now();
    const lines = events.map((event, index) => encodeEvent(event, seq + 1 + index, time));
    this.writer.write(lines.join(''));

    for (const [index, event] of events.entries()) {
      const { offset } = this.progress;
      this.progress.offset += Buffer.byteLength(lines[index] ?? '');
      this.takeIn({ kind: 'event', event: { ...event, seq: seq + 1 + index, time, offset } });
    }
  }

  /** Listeners get each piece of a reply at once; the file gets them in batches. */
  stream(event: Streamed): void {
    if (this.unsaved?.event.kind !== event.kind) this.saveStream();

    if (this.unsaved) this.unsaved.event.text += event.text;
    else this.unsaved = { event: { ...event }, timer: setTimeout(() => this.saveStream(), SAVE_STREAM_MS) };

    const { seq, offset } = this.progress;
    for (const listener of this.listeners) listener({ ...event, seq, offset, time: Date.now() });
  }

  async sync(): Promise<void> {
    await this.writer?.sync();
  }

  /** Saves the state for the next start. Other processes watch these files, so this also tells them. */
  async saveCache(): Promise<void> {
    await writeCache(this.cachePath, this.path, this.progress);
  }

  private write(event: NewEvent): LoggedEvent {
    if (!this.writer) throw new Error('A session was written to without its lock');

    const { offset } = this.progress;
    const [seq, time] = [this.progress.seq + 1, Date.now()];
    this.progress.offset = this.writer.write(encodeEvent(event, seq, time));
    this.progress.seq = seq;
    return { ...event, seq, time, offset };
  }

  private saveStream(): void {
    const event = this.dropStream();
    try {
      const saved = event && this.write(event);
      if (saved) for (const listener of this.lineListeners) listener(saved);
    } catch {
      // Streamed text matters only after a crash. The step's end is written next, and reports the same error.
    }
  }

  private dropStream(): Streamed | undefined {
    const { event, timer } = this.unsaved ?? {};
    clearTimeout(timer);
    this.unsaved = null;
    return event;
  }

  private takeIn(record: LogRecord): void {
    const { progress } = this;

    switch (record.kind) {
      case 'event':
        progress.seq = Math.max(progress.seq, record.event.seq);
        foldState(progress.state, record.event);
        for (const listener of this.lineListeners) listener(record.event);
        for (const listener of this.listeners) listener(record.event);
        break;
      case 'skipped':
        progress.seq = Math.max(progress.seq, record.seq);
        break;
      case 'newer':
        progress.isReadOnly = true;
        break;
      case 'damaged':
        progress.damagedLines++;
    }
  }
}
