import { isObject, parseJson } from './json';

/** Tells whether JSON that comes in pieces is one whole object yet, and reads each piece only once. */
export class ObjectEnd {
  isWhole = false;

  private text = '';
  private depth = 0;
  private state: 'bare' | 'string' | 'escape' | 'closed' = 'bare';

  add(piece: string): void {
    if (this.state === 'closed') {
      this.isWhole &&= piece.trim() === '';
      return;
    }
    this.text += piece;

    for (const character of piece) {
      if (this.state === 'escape') this.state = 'string';
      else if (character === '"') this.state = this.state === 'bare' ? 'string' : 'bare';
      else if (this.state === 'string' && character === '\\') this.state = 'escape';
      else if (this.state === 'bare' && character === '{') this.depth++;
      else if (this.state === 'bare' && character === '}' && --this.depth === 0) return this.close();
    }
  }

  private close(): void {
    this.state = 'closed';
    this.isWhole = isObject(parseJson(this.text));
  }
}
