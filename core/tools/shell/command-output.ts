import { BoundedText } from '../../workspace/bounded-text';
import { OutputFile } from './output-file';
import { PlainLines } from './plain-lines';

/** What a window shows of a running command: a few screens, sent again whole at each change. */
const LIVE_TAIL = 8000;

/** One command's output in bounded memory: its end for a window, what is new for the model, and all in a file. */
export class CommandOutput {
  private readonly lines: PlainLines;
  private readonly file: OutputFile;
  private unread: BoundedText;
  private hasUnread = false;
  private recent = '';
  /** The unfinished line as the model was last given it. */
  private given = '';

  /** `limit` is how many bytes the model gets at a time. */
  constructor(
    path: string,
    private readonly limit: number,
    hideKeys: (text: string) => string,
  ) {
    this.unread = new BoundedText(limit);
    this.lines = new PlainLines(hideKeys);
    this.file = new OutputFile(path, limit);
  }

  get tail(): string {
    const text = this.recent + this.lines.unfinished;
    if (text.length < LIVE_TAIL) return text;

    const tail = text.slice(-LIVE_TAIL);
    const secondLine = tail.trimEnd().indexOf('\n') + 1;
    return `…\n${tail.slice(secondLine).toWellFormed()}`;
  }

  get hasNews(): boolean {
    return this.hasUnread || this.lines.unfinished !== this.given;
  }

  /** Gives a promise when the disk is behind. Wait for it before adding more. */
  add(text: string): Promise<void> | undefined {
    return this.keep(this.lines.add(text));
  }

  async close(): Promise<void> {
    await this.keep(this.lines.end());
    await this.file.close();
  }

  /** What has come since the last time, and where to find it if that is too much. */
  take(): string {
    const { unread, lines } = this;
    const { unfinished } = lines;
    unread.add(this.withoutGiven(unfinished));

    this.unread = new BoundedText(this.limit);
    this.hasUnread = false;
    this.given = unfinished;

    const text = unread.toString().trimEnd();
    return unread.isCut ? `${text}\n${this.file.note}` : text;
  }

  private keep(text: string): Promise<void> | undefined {
    if (text === '') return undefined;

    const fresh = this.withoutGiven(text);
    this.unread.add(fresh);
    this.hasUnread ||= fresh !== '';
    this.given = '';
    this.recent = (this.recent + text).slice(-LIVE_TAIL);
    return this.file.add(text);
  }

  private withoutGiven(text: string): string {
    return text.startsWith(this.given) ? text.slice(this.given.length) : text;
  }
}
