import { keyHider } from '../../model/providers';
import { maskTokens } from '../../permissions/mask-secrets';
import { PlainLines } from '../../tools/shell/plain-lines';
import { BoundedText } from '../../workspace/bounded-text';
import type { Shell } from './shell';

/** What the chat and the model get of a command's output. The terminal shows all of it. */
const MAX_OUTPUT_BYTES = 12_000;

/** One `!command`, from when it is typed until the shell is back at its prompt. */
export class Run {
  readonly command: string;
  /** Gives the exit code, or nothing if Cairn ended the shell first. */
  readonly ended: Promise<number | undefined>;

  private lines: PlainLines;
  private text = new BoundedText(MAX_OUTPUT_BYTES);
  /** The shell first shows the line itself. */
  private stage: 'echo' | 'output' | 'over' = 'echo';
  private hasStarted = false;

  constructor(
    shell: Shell,
    command: string,
    private readonly keys: string[],
  ) {
    this.command = maskTokens(command, keys);
    this.lines = new PlainLines(keyHider(keys));

    const take = (text: string): void => this.take(text);
    const start = (): void => this.start();
    const end = (): void => void (this.stage = 'over');
    shell.on('printed', take).on('start', start).on('end', end);

    this.ended = new Promise((resolve) => {
      const finish = (code: number | undefined): void => {
        shell.off('printed', take).off('start', start).off('end', end).off('prompt', finish);
        resolve(code);
      };
      shell.on('prompt', finish);
      void shell.ended.then(finish);
    });
  }

  /** So far, as plain text. */
  get output(): string {
    const all = new BoundedText(MAX_OUTPUT_BYTES);
    all.add(maskTokens(this.text.toString() + this.lines.unfinished, this.keys).trimEnd());
    return all.toString();
  }

  private take(printed: string): void {
    const lineEnd = this.stage === 'echo' ? printed.indexOf('\n') : -1;
    if (lineEnd !== -1) this.stage = 'output';
    if (this.stage === 'output') this.text.add(this.lines.add(printed.slice(lineEnd + 1)));
  }

  /** A long line is echoed over several, and only this mark tells for sure where the output begins. */
  private start(): void {
    if (this.hasStarted) return;

    this.lines = new PlainLines(keyHider(this.keys));
    this.text = new BoundedText(MAX_OUTPUT_BYTES);
    this.stage = 'output';
    this.hasStarted = true;
  }
}
