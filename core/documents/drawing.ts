/** What the engine asks of `drawPage` in the Office frame. */
export interface DrawingOrder {
  kind: 'docx' | 'xlsx' | 'pptx';
  /** As base64. */
  document: string;
  /** As a `data:` address. */
  parser: string;
  /** The page, slide or sheet, from 0. */
  index: number;
  /** In a sheet, the cell at the top left. */
  corner?: { row: number; col: number };
}

export interface Drawing {
  /** How many pages, slides or sheets there are. */
  count: number;
  /** As base64. There is none for an index past the end. */
  png?: string;
  isPartial: boolean;
}

/** Ends the notes of a document that was made. */
export const CHECK_LAYOUT = 'To check the layout, use read_file with as_image.';
