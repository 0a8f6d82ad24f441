import { settledLength } from '../markdown';

/** A reply as it arrives. Each Markdown block is handed on once, when no more text can change it. */
export class ReplyStream {
  private text = '';
  private handedOn = 0;
  /** Where the latest step's text starts: a reply that was cut off goes on in the next. */
  private stepStart = 0;

  constructor(private readonly handOn: (markdown: string) => void) {}

  get unsettled(): string {
    return this.text.slice(this.handedOn);
  }

  startStep(): void {
    this.stepStart = this.text.length;
  }

  add(piece: string): void {
    this.text += piece;
  }

  /** Puts a step's final text, which is none if it failed, in place of what it streamed. */
  endStep(final: string): void {
    const text = this.text.slice(0, this.stepStart) + final;
    if (!text.startsWith(this.text.slice(0, this.handedOn))) this.handedOn = this.stepStart;
    this.text = text;
  }

  settle(length = settledLength(this.unsettled)): void {
    if (length > 0) this.handOn(this.unsettled.slice(0, length));
    this.handedOn += length;
  }

  finish(): void {
    this.settle(this.unsettled.length);
    [this.text, this.handedOn, this.stepStart] = ['', 0, 0];
  }
}
