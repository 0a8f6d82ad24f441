/** The part of a document that is wanted. A format refuses what it has no use for. */
export interface Part {
  /** The first page or slide. */
  page?: number;
  /** A sheet, or cells, as in `Costs!A1:D50`. */
  range?: string;
  /** Set where a program reads the text. Nothing is then left for a later read, up to so many bytes. */
  wholeUpTo?: number;
  /** No more lines are shown, so a reader may stop once it has more than this many. */
  lines?: number;
}

/** A paragraph, a cell or a line, as it is searched and compared. It has no line break. */
export interface Passage {
  /** Where a person finds it, as in `page 3`, `slide 2`, `Costs!B7` or `footnote 1`. */
  place: string;
  text: string;
  /** The automatic list number that `text` starts with. A comparison ignores it. */
  number?: string;
  /** Set for a page whose words cannot be read, as on a scan. A search says that it left this out. */
  isUnread?: boolean;
}

export interface TextEdit {
  /** As `read` shows it. */
  from: string;
  to: string;
  isForAll: boolean;
  isTracked: boolean;
}

export interface Draft {
  /** Markdown, or CSV for a workbook. */
  content: string;
  /** The pictures that the content names, by the address that it gives. */
  images: Map<string, Buffer>;
  /** A file whose design the new one takes. */
  style?: Buffer;
}

export interface Written {
  bytes: Buffer;
  /** For the model: what was done beyond the obvious, and what was not. */
  notes: string[];
}

/** What the `index.ts` of a format's folder exports. What the model can put right is thrown as a `DocumentError`. */
export interface FormatModule {
  /** The text for the model. It names whatever it leaves out. */
  read(bytes: Buffer, part: Part): Promise<string>;
  /** All the text, in order. */
  passages(bytes: Buffer): AsyncIterable<Passage>;
  edit?(bytes: Buffer, edit: TextEdit): Promise<Written>;
  make?(draft: Draft): Promise<Written>;
}
