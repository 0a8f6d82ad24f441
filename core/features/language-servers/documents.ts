import type { FileEvent } from 'vscode-languageserver-protocol';
import { stampOf, walkFiles } from '../../files/walk-files';
import { languageOf } from './definitions';
import type { Launch } from './launch';
import { readSource, uriOf } from './source-text';

/** Each is read again before every question, and checked after every edit. */
const MAX_OPEN = 20;

/** Past this many, a look at each before every question would be felt. */
const MAX_WATCHED = 10_000;

const UNWATCHED = /^(\..*|node_modules|target|dist|venv|site-packages|__pycache__)$/;
const PROJECT_FILES =
  /^([jt]sconfig.*|package(-lock)?|pyrightconfig|compile_commands)\.json$|\.(toml|mod|work|lock)$/;

const [CREATED, CHANGED, DELETED] = [1, 2, 3] as const;

export interface OpenDocument {
  text: string;
  version: number;
}

/** Keeps a server's picture of the files true, whoever changes them. */
export class Documents {
  /** By path, the least recently wanted first. */
  readonly open = new Map<string, OpenDocument>();

  private stamps: Map<string, string> | undefined;
  private lastVersion = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly launch: Launch,
    private readonly notify: (method: string, params: object) => Promise<void>,
    private readonly onChange: (path: string, how: 'sent' | 'closed' | 'unopened') => void,
  ) {}

  /** Opens those of `wanted` that exist, and tells the server of all that has changed since the last time. */
  sync(wanted: string[]): Promise<void> {
    const done = this.queue.then(async () => {
      await this.announceChanges();

      const paths = [...new Set([...wanted, ...[...this.open.keys()].reverse()])].reverse();
      for (const [index, path] of paths.entries()) {
        const isKept = paths.length - index <= MAX_OPEN;
        // What has become too large, or may no longer be read, is as good as gone.
        await this.update(path, isKept ? await readSource(path).catch(() => undefined) : undefined);
      }
    });
    this.queue = done.catch(() => {});
    return done;
  }

  private async update(path: string, text: string | undefined): Promise<void> {
    const uri = uriOf(path);
    const known = this.open.get(path);
    this.open.delete(path);

    if (text === undefined) {
      if (!known) return;
      this.onChange(path, 'closed');
      return this.notify('textDocument/didClose', { textDocument: { uri } });
    }
    if (known?.text === text) return void this.open.set(path, known);

    const version = ++this.lastVersion;
    this.open.set(path, { text, version });
    this.onChange(path, 'sent');

    if (!known) {
      const languageId = languageOf(this.launch.definition, path);
      return this.notify('textDocument/didOpen', { textDocument: { uri, languageId, version, text } });
    }
    await this.notify('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges: [{ text }],
    });
    await this.notify('textDocument/didSave', { textDocument: { uri }, text });
  }

  /** A watcher would tell of a change a moment after the question that depends on it, so this looks instead. */
  private async announceChanges(): Promise<void> {
    const before = this.stamps;
    const now = (this.stamps = await this.scan());
    if (!before) return;

    const changes: FileEvent[] = [];
    for (const path of new Set([...before.keys(), ...now.keys()])) {
      if (before.get(path) === now.get(path)) continue;

      const type = before.has(path) ? CHANGED : CREATED;
      changes.push({ uri: uriOf(path), type: now.has(path) ? type : DELETED });
      if (!this.open.has(path)) this.onChange(path, 'unopened');
    }
    if (changes.length > 0) await this.notify('workspace/didChangeWatchedFiles', { changes });
  }

  private async scan(): Promise<Map<string, string>> {
    const { workspace, definition } = this.launch;
    const stamps = new Map<string, string>();
    let folders = 0;

    const files = walkFiles(
      workspace,
      (entry) =>
        entry.isDirectory()
          ? !UNWATCHED.test(entry.name) && ++folders <= MAX_WATCHED
          : PROJECT_FILES.test(entry.name) || languageOf(definition, entry.name) !== undefined,
      'skip',
    );
    for await (const { path, info } of files) if (stamps.set(path, stampOf(info)).size >= MAX_WATCHED) break;
    return stamps;
  }
}
