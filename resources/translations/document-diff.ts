import type { StringKey } from '.';

interface Compared {
  hunks: unknown[];
  omitted: number;
  document?: 'compared' | 'oldUnread' | 'unread';
}

/** What every front end says of a document's comparison, beside its lines. */
export function remarkOn({ document, hunks, omitted }: Compared): StringKey | undefined {
  if (document === 'compared') return hunks.length + omitted === 0 ? 'documents.sameText' : undefined;
  return document && `documents.${document}`;
}

/** A hunk's lines for a front end that has only text. Those of a document have their places. */
export function placedLines({ lines, places }: { lines: string[]; places?: string[] }): string[] {
  return lines.map((line, index) =>
    places?.[index] ? `${line.charAt(0)}${places[index]}: ${line.slice(1)}` : line,
  );
}
