import { SaxesParser } from 'saxes';
import { damaged } from '../document-error';
import type { OfficeFile } from '../office/office-file';

const NO_MARKS = ['', ''];

export type Attributes = Record<string, string | undefined>;

/** An element is named without its prefix. */
export interface XmlListener {
  open(name: string, attributes: Attributes): void;
  text(text: string): void;
  close(name: string): void;
}

/** Parses a part a chunk at a time, and pauses after each. What is not asked for is never unpacked. */
export async function* streamXml(
  file: OfficeFile,
  part: string,
  listener: XmlListener,
): AsyncGenerator<void> {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  const parser = new SaxesParser({ position: false, xmlns: false } as const);
  parser.on('opentag', ({ name, attributes }) => listener.open(local(name), attributes));
  parser.on('closetag', ({ name }) => listener.close(local(name)));
  parser.on('text', (text) => listener.text(text));
  parser.on('cdata', (text) => listener.text(text));
  parser.on('error', () => {
    throw damaged(`${part} is not well-formed XML`);
  });

  for await (const chunk of file.chunks(part)) {
    parser.write(chunk);
    yield;
  }
  parser.close();
}

export function isOn(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true';
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
export function unescapeText(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** Gathers the runs of a shared or an inline string, without their phonetic guides. */
export class RichText implements XmlListener {
  private gathered = '';
  private isInText = false;
  private isInGuide = false;
  private marks = NO_MARKS;

  constructor(private readonly marksRuns = false) {}

  open(name: string, { val }: Attributes): void {
    if (name === 'rPh') this.isInGuide = true;
    if (name === 'strike' && (val === undefined || isOn(val))) this.marks = ['~~', '~~'];
    if (name === 'vertAlign' && val === 'superscript' && this.marks === NO_MARKS) this.marks = ['^(', ')'];
    this.isInText = name === 't' && !this.isInGuide;
  }

  text(text: string): void {
    if (this.isInText) this.gathered += this.marksRuns ? this.marks.join(text) : text;
  }

  close(name: string): void {
    if (name === 'rPh') this.isInGuide = false;
    if (name === 'r') this.marks = NO_MARKS;
    this.isInText = false;
  }

  take(): string {
    const text = unescapeText(this.gathered);
    this.gathered = '';
    return text;
  }
}
