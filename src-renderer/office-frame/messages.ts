export type OfficeKind = 'docx' | 'xlsx' | 'pptx';

/** The window's first message, which brings the port for all others. */
export interface Opening {
  kind: OfficeKind;
  document: ArrayBuffer;
  parser: ArrayBuffer;
  /** The page, slide or sheet to start at, from 0. */
  index: number;
  /** For the root element. */
  style: string;
}

export type Order =
  | { type: 'go'; index: number }
  | { type: 'zoom'; factor: number }
  | { type: 'style'; style: string };

/** `from` and `to` are pages or slides, from 1, or else cells on `sheet`. */
export interface Selected {
  text: string;
  from: string;
  to: string;
  sheet?: string;
  isCut: boolean;
}

export type Report =
  | { type: 'at'; index: number; count: number }
  | { type: 'selected'; selected?: Selected }
  | { type: 'shown' | 'partial' | 'failed' };
