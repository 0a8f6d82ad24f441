import type { TextEdit, Written } from '../../format-module';
import type { OfficeFile } from '../../office/office-file';
import { lineText, notChanged, planEdit, type Replacement } from '../../office/text-edit';
import type { Element } from '../../office/xml';
import { openToChange, roleOf } from '../deck';
import { editParts } from '../remove-slides';
import { deckLines, type SlideLine, type Source } from '../slide-text';
import { addParagraph, changeParagraph, removeParagraph } from './edit-paragraphs';
import { addRow, changeRow, isRow, removeRow } from './edit-rows';
import { overflowOf } from './overflow';
import type { Site } from './rewrite-runs';

/** The estimate of a text's height errs on the large side. */
const SLACK_POINTS = 10;

/** Where an added line goes. */
interface Anchor {
  line: SlideLine & { source: Source };
  hasLead: boolean;
  isBefore: boolean;
}

export async function edit(bytes: Buffer, textEdit: TextEdit): Promise<Written> {
  if (textEdit.isTracked) throw notChanged('PowerPoint has no tracked changes. Edit it without track.');

  const file = await openToChange(bytes);
  const lines = deckLines(file);
  const { replacements, notes } = planEdit(lines, textEdit);

  const shapes = new Map<Element, { part: string; place?: string; before: number }>();
  const touch = ({ place, source }: SlideLine): void => {
    if (source && !shapes.has(source.shape))
      shapes.set(source.shape, {
        part: source.part,
        place,
        before: overflowOf(file, source.part, source.shape),
      });
  };
  editParts(file, (open) => {
    for (const replacement of replacements)
      apply(file, lines, replacement, (line) => {
        open(line.source.part);
        touch(line);
      });
  });

  const crowded = [...shapes]
    .filter(([shape, { part, before }]) => overflowOf(file, part, shape) > Math.max(before, SLACK_POINTS))
    .map(([, { place }]) => place);
  if (crowded.length > 0)
    notes.push(
      `The text may no longer fit on ${[...new Set(crowded)].join(', ')}. Shorten it, or move some to a new slide with edit_slides.`,
    );
  return { bytes: file.save(), notes };
}

function isOwn(line: SlideLine | undefined): line is SlideLine & { source: Source } {
  return line?.source !== undefined;
}

/** `prepare` is called with a line before its shape changes. */
function apply(
  file: OfficeFile,
  lines: SlideLine[],
  { changes, skipped }: Replacement<SlideLine>,
  prepare: (line: Anchor['line']) => void,
): void {
  const siteOf = (line: Anchor['line']): Site => {
    prepare(line);
    return { file, part: line.source.part, skipped };
  };

  let anchor: Anchor | undefined;
  for (const [index, change] of changes.entries()) {
    if (change.kind === 'add') {
      if (/^[\s|:-]+$/.test(change.to) && isRow(change.to) && change.to.includes('---')) continue;
      if (/^(---+|\[Slide \d.*|\[Notes])$/.test(change.to.trim())) throw misplaced(change.to);

      const isSame = anchor && suits(change.to, anchor);
      const { line, hasLead, isBefore } = (isSame && anchor) || anchorFor(change.to, index, changes, lines);

      const element = line.source.cells
        ? addRow(line.source, isBefore, change.to, siteOf(line))
        : addParagraph(line, isBefore, hasLead, change.to, siteOf(line));
      anchor = { line: { ...line, source: { ...line.source, element } }, hasLead, isBefore: false };
      continue;
    }

    anchor = undefined;
    const { line } = change;
    if (change.kind === 'keep') continue;
    if (!isOwn(line))
      throw notChanged(
        `"${lineText(line).slice(0, 80)}" is not text that can be edited. To change a chart, a picture or a diagram, or which slides there are, use edit_slides.`,
      );

    if (change.kind !== 'change') continue;
    if (line.source.cells) changeRow(line.source.cells, change.to, siteOf(line));
    else changeParagraph(line, change.hasLead, change.to, siteOf(line));
  }

  // These go last, since added lines may have been placed beside them.
  for (const change of changes) {
    if (change.kind !== 'remove' || !isOwn(change.line)) continue;
    const site = siteOf(change.line);
    if (change.line.source.cells) removeRow(change.line.source);
    else removeParagraph(change.line.source, site);
  }
}

/** Only a row goes into a table, and only a title into the title. */
function suits(to: string, { line: { source } }: Anchor): boolean {
  return source.cells ? isRow(to) : !isRow(to) && (roleOf(source.shape) === 'title') === to.startsWith('# ');
}

/** A new line joins the shape before it, or else the one after. */
function anchorFor(
  to: string,
  index: number,
  changes: Replacement<SlideLine>['changes'],
  lines: SlideLine[],
): Anchor {
  const previous = changes.slice(0, index).findLast((change) => change.kind !== 'add');
  const next = changes.slice(index).find((change) => change.kind !== 'add');
  const following = previous && lines[lines.indexOf(previous.line) + 1];

  const candidates = [
    { line: previous?.line, hasLead: previous?.hasLead ?? false, isBefore: false },
    { line: next?.line ?? following, hasLead: next?.hasLead ?? false, isBefore: true },
  ].flatMap(({ line, ...rest }) => (isOwn(line) ? { line, ...rest } : []));

  const suited = candidates.filter((candidate) => suits(to, candidate));
  const isListItem = /^\s*(-|\d+\.) /.test(to);
  const anchor = suited.find(({ line }) => Boolean(line.lead?.trim()) === isListItem) ?? suited[0];

  if (!anchor) throw misplaced(to);
  return anchor;
}

function misplaced(to: string): Error {
  return notChanged(
    `"${to.slice(0, 80)}" has no place there. A new line joins the text or the table next to it, and <br> breaks a title. For new slides or notes, use edit_slides.`,
  );
}
