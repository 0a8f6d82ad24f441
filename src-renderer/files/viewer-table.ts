import {
  File,
  FileCode,
  FileImage,
  FileSpreadsheet,
  FileText,
  Presentation,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';

/** One version of a file. */
export interface ShownFile {
  /** The session's. */
  id: string;
  /** Relative to the session's folder, with `/` between its parts. A file outside that has its whole path. */
  name: string;
  /** Set for the version from after this turn. */
  turn: number | undefined;
  size: number;
  /** Changes when the content does. */
  stamp: string;
}

/** What is selected in a viewer. `place` is in the user's language, such as "lines 3–5". */
export interface Passage {
  text: string;
  place?: string;
}

export interface ViewerProps {
  file: ShownFile;
  /** A new object asks for its line to be shown again. */
  target: { line?: number };
  /** Says how to get the selection, or that there is none. */
  onSelect: (passage: (() => Passage) | undefined) => void;
}

interface Viewer {
  endings: string;
  icon: LucideIcon;
  /** Without one, the file is shown as text if it is text, and otherwise offered to another app. */
  Content?: ComponentType<ViewerProps>;
  /** Whether it is text too, which can be shown and edited. */
  hasSource?: boolean;
  /** Whether the Preview pane can show it. */
  isPage?: boolean;
}

export const TextViewer = lazy(async () => ({ default: (await import('./viewers/text')).TextViewer }));
const ImageViewer = lazy(async () => ({ default: (await import('./viewers/image')).ImageViewer }));
const OfficeViewer = lazy(async () => ({ default: (await import('./viewers/office')).OfficeViewer }));
const DocumentText = lazy(async () => ({ default: (await import('./viewers/document-text')).DocumentText }));

// prettier-ignore
const VIEWERS: Viewer[] = [
  { endings: 'md markdown', icon: FileText, hasSource: true, Content: lazy(async () => ({ default: (await import('./viewers/markdown')).MarkdownViewer })) },
  { endings: 'csv tsv', icon: FileSpreadsheet, hasSource: true, Content: lazy(async () => ({ default: (await import('./viewers/csv')).CsvViewer })) },
  { endings: 'pdf', icon: FileText, Content: lazy(async () => ({ default: (await import('./viewers/pdf')).PdfViewer })) },
  { endings: 'docx docm dotx', icon: FileText, Content: OfficeViewer },
  { endings: 'xlsx xlsm xltx', icon: FileSpreadsheet, Content: OfficeViewer },
  { endings: 'pptx pptm potx', icon: Presentation, Content: OfficeViewer },
  { endings: 'doc odt', icon: FileText, Content: DocumentText },
  { endings: 'xls ods', icon: FileSpreadsheet, Content: DocumentText },
  { endings: 'ppt odp', icon: Presentation, Content: DocumentText },
  { endings: 'png jpg jpeg gif webp avif bmp ico', icon: FileImage, Content: ImageViewer },
  { endings: 'svg', icon: FileImage, hasSource: true, Content: ImageViewer },
  { endings: 'html htm', icon: FileCode, isPage: true },
];

export function endingOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
}

export function viewerOf(name: string): Viewer {
  const ending = endingOf(name);
  return VIEWERS.find(({ endings }) => endings.split(' ').includes(ending)) ?? { endings: '', icon: File };
}
