import type { Readable } from 'node:stream';
import { clip } from './bounded-text';

const MAX_KEPT = 16_000;
const MAX_LINES = 5;
const MAX_LINE = 200;

/** Stack frames in the styles of Node and Rust, and what Node prints around them. */
const NOISE = /^\s*(at |\d+: |Node\.js v|\^*\s*$)/;

/** Keeps the end of what a child writes to stderr, which is where it says why it died. */
export class StderrTail {
  text = '';

  constructor(stderr: Readable | null) {
    stderr
      ?.setEncoding('utf8')
      .on('data', (more: string) => (this.text = (this.text + more).slice(-MAX_KEPT)));
  }

  /** On one line, after `how` it ended. */
  summary(how: string): string {
    const lines = this.text.split(/\r?\n/).filter((line) => !NOISE.test(line));
    return [how, ...lines.slice(-MAX_LINES).map((line) => clip(line.trim(), MAX_LINE))].join('; ');
  }
}
