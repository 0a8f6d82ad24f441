import { markdownLines } from '../markdown';
import { hang, inert, paint, screenSize, widthOf, wrap } from '../styled-text';
import { say, type Style } from '../terminal';

/** Of a message that the user pasted. The model gets all of it. */
const MAX_MESSAGE_LINES = 20;
const MAX_MESSAGE_CHARACTERS = 4000;

/** Writes what is finished, with one blank line between blocks. Only `lines` takes text that is styled already. */
export class Scrollback {
  private isAfterGap = false;

  constructor(private readonly print: (lines: string[]) => void) {}

  lines(lines: string[]): void {
    if (lines.length === 0) return;
    this.print(lines);
    this.isAfterGap = lines.at(-1) === '';
  }

  gap(): void {
    if (!this.isAfterGap) this.lines(['']);
  }

  /** Exactly as it is, for what the user must judge: the terminal folds a long line, and no space is lost. */
  readonly tell = (text: string, style?: Style): void => this.lines(paint(inert(text), style).split('\n'));

  /** Prose, as a block of its own. */
  note(text: string, style?: Style): void {
    this.block(folded(text, style));
  }

  /** A question and its answer, which end a block. */
  answered(text: string): void {
    this.lines([...folded(text, 'dim'), '']);
  }

  markdown(text: string): void {
    this.block(markdownLines(text, screenSize().columns));
  }

  message(text: string): void {
    const start = text.slice(0, MAX_MESSAGE_CHARACTERS).split('\n', MAX_MESSAGE_LINES).join('\n');
    const lines = wrap(paint(inert(start.trimEnd()), 'bold'), screenSize().columns - 2);
    const count = text.trimEnd().length - start.length;
    if (count > 0) lines.push(paint(say('tui.moreCharacters', { count }), 'dim'));
    this.block(hang(paint('› ', 'cyan'), lines));
  }

  block(lines: string[]): void {
    if (lines.length === 0) return;
    this.gap();
    this.lines([...lines, '']);
  }

  /** Whether the frame below needs a blank line of its own. */
  get needsGap(): boolean {
    return !this.isAfterGap;
  }
}

/** A long line goes on under its own indent or, in a row of a report, under its second column. */
function folded(text: string, style?: Style): string[] {
  const { columns } = screenSize();

  return inert(text)
    .split('\n')
    .flatMap((line) => {
      const lead = /^.* {2}(?=\S)/.exec(line.slice(0, columns / 2))?.[0] ?? '';
      return hang(paint(lead, style), wrap(paint(line.slice(lead.length), style), columns - widthOf(lead)));
    });
}
