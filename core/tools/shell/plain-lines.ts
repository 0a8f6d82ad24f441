/* oxlint-disable no-control-regex -- control characters are what this file removes */

/** Colours and cursor moves, titles and links, and the short sequences. */
const ESCAPES = /\x1b(\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-OQ-WYZ\\`-~])/g;

/** Moving to the first column redraws a line, as a carriage return does. */
const TO_LINE_START = /\x1b\[[01]?G/g;

const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f]/g;

/** A line that grows past this is passed on in pieces. */
const MAX_UNFINISHED = 64_000;

/** The end of such a piece waits for the next, since a key or an escape sequence may have begun in it. */
const OVERLAP = 4000;

/** Turns a stream meant for a terminal into what a terminal would end up showing, with keys hidden. */
export class PlainLines {
  private held = '';

  constructor(private readonly hideKeys: (text: string) => string) {}

  /** The last line as it now stands. It has no newline yet, and may still be drawn over. */
  get unfinished(): string {
    return this.plain(this.held);
  }

  /** Gives the text that can no longer change. */
  add(text: string): string {
    const all = this.held + text;
    const end = all.lastIndexOf('\n') + 1;
    this.held = all.slice(end);

    const finished = this.plain(all.slice(0, end));
    return this.held.length > MAX_UNFINISHED ? finished + this.shorten() : finished;
  }

  /** Gives the rest. */
  end(): string {
    const rest = this.unfinished;
    this.held = '';
    return rest;
  }

  private shorten(): string {
    const isReturning = this.held.endsWith('\r');
    const line = this.hideKeys(lastDrawing(withoutEscapes(this.held)));
    const piece = line.slice(0, -OVERLAP).replace(/[\uD800-\uDBFF]$/, '');

    this.held = line.slice(piece.length) + (isReturning ? '\r' : '');
    return piece.replace(CONTROLS, '');
  }

  private plain(text: string): string {
    if (text.search(CONTROLS) === -1) return this.hideKeys(text);

    const lines = withoutEscapes(text).split('\n').map(lastDrawing);
    return this.hideKeys(lines.join('\n').replace(CONTROLS, ''));
  }
}

function withoutEscapes(text: string): string {
  return text.replace(TO_LINE_START, '\r').replace(ESCAPES, '');
}

function lastDrawing(line: string): string {
  return line.includes('\r') ? (line.split('\r').findLast(Boolean) ?? '') : line;
}
