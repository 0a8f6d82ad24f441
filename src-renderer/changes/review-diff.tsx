import './review-diff.css';
import { Plus, Undo2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { Fragment, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import type { ChangedFile, FileDiff } from '../../core/view-models/types';
import { showLater } from '../app/actions';
import { engine } from '../app/connection';
import { formatNumber, say, t } from '../app/language';
import { problemOf } from '../app/use-action';
import { linesOf, sideBySide, SIGNS, type DiffLine, type Hunk } from '../code/diff-lines';
import { markedPassages, placeColumn, placeName, sectionOf, shortPlace } from '../code/passage-text';
import { languageOfFile, useHighlight } from '../code/use-highlight';
import { Button } from '../controls/button';
import { revealCall } from '../workbench/workbench-state';
import { LineComment } from './comments';
import { isAt, type LinePlace } from './review-state';

/** More are mounted on request. */
const LINES_AT_ONCE = 300;

const KEY_STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

interface Props {
  id: string;
  turn: number;
  file: ChangedFile;
  diff: FileDiff;
  isSplit: boolean;
  /** Whether file history can say who changed a line. Otherwise a click on it comments. */
  knowsAuthors: boolean;
  onRevert?: (hunk: Hunk) => void;
}

export const ReviewDiff = observer(function ReviewDiff(props: Props): ReactElement {
  const { diff, onRevert } = props;
  const [limit, setLimit] = useState(LINES_AT_ONCE);

  const shown: { hunk: Hunk; count: number }[] = [];
  let total = 0;
  for (const hunk of diff.hunks) {
    if (total < limit) shown.push({ hunk, count: limit - total });
    total += hunk.lines.length;
  }

  // The last hunk of a diff that was cut short is not all there.
  const canRevert = (hunk: Hunk): boolean =>
    diff.hunks.length > 1 && (diff.omitted === 0 || hunk !== diff.hunks.at(-1));

  return (
    <div
      className={`review-diff ${diff.document ? 'passages' : ''}`}
      style={placeColumn(shown.flatMap(({ hunk, count }) => hunk.places?.slice(0, count) ?? []))}
    >
      {shown.map(({ hunk, count }, index) => (
        <Fragment key={hunk.oldStart}>
          {hunk.places && (index > 0 || sectionOf(hunk)) && (
            <div className="hunk-head">{sectionOf(hunk)}</div>
          )}
          {!hunk.places && diff.hunks.length > 1 && (
            <div className="hunk-head">
              {t('changes.fromLine', { line: hunk.newStart })}
              {onRevert && canRevert(hunk) && (
                <Button look="quiet" icon={Undo2} onClick={() => onRevert(hunk)}>
                  {t('changes.revertHunk')}
                </Button>
              )}
            </div>
          )}
          <HunkLines {...props} lines={linesOf({ ...hunk, lines: hunk.lines.slice(0, count) })} />
        </Fragment>
      ))}
      {total > limit && (
        <Button look="quiet" className="pages-earlier" onClick={() => setLimit(limit + LINES_AT_ONCE)}>
          {t('changes.moreLines', { count: formatNumber(total - limit) })}
        </Button>
      )}
      {total <= limit && diff.omitted > 0 && (
        <p className="hunk-head">{t('diff.omitted', { count: diff.omitted })}</p>
      )}
    </div>
  );
});

type Line = DiffLine & { content: ReactNode; place: LinePlace };

const HunkLines = observer(function HunkLines(props: Props & { lines: DiffLine[] }): ReactElement {
  const { id, turn, file, isSplit, knowsAuthors } = props;
  const coloured = useHighlight(props.lines.map(({ text }) => text).join('\n'), languageOfFile(file.name));
  const [editing, setEditing] = useState<LinePlace | null>(null);
  const [answer, setAnswer] = useState<{ place: LinePlace; text: string } | null>(null);

  const contents = props.diff.document ? markedPassages(props.lines) : coloured;
  const lines = props.lines.map((line, index): Line => {
    const side = line.kind === 'removed' ? 'old' : 'new';
    return {
      ...line,
      content: contents[index],
      place: { name: file.name, side, line: line.number, quote: line.text, where: line.where },
    };
  });
  const firstChanged = lines.find(({ kind }) => kind !== 'same');

  const explain = async (place: LinePlace): Promise<void> => {
    if (!knowsAuthors) return setEditing(place);

    const { side, line } = place;
    const show = showLater();
    try {
      const author = await engine.call('changes.author', { id, turn, path: file.path, side, line });
      if (typeof author === 'string') setAnswer({ place, text: t(`changes.author.${author}`) });
      else show(() => revealCall(author));
    } catch (error) {
      setAnswer({ place, text: say(problemOf(error).message) });
    }
  };

  const cell = (line: Line | undefined, isOldSide = false): ReactElement => {
    if (!line) return <div className="line line-absent" />;

    const { kind, place, content } = line;
    const where = line.where === undefined ? undefined : shortPlace(line.where);
    const keys = { tabIndex: line === firstChanged ? 0 : -1, onKeyDown: moveFocus };
    return (
      <div className={`line line-${kind}`}>
        {isOldSide && kind === 'same' ? (
          <span className="line-number">{where ?? line.oldNumber}</span>
        ) : (
          <button
            type="button"
            className="line-number"
            aria-label={
              where
                ? t(`documents.commentOn.${place.side}`, { place: placeName(line.where ?? '') })
                : t(`comments.on.${place.side}`, { line: place.line })
            }
            title={t('comments.add')}
            onClick={() => setEditing(place)}
            {...keys}
          >
            <span>{where ?? line.number}</span>
            <Plus />
          </button>
        )}
        {kind === 'same' ? (
          <>
            <span className="line-sign" />
            <span className="line-text">{content}</span>
          </>
        ) : (
          <button
            type="button"
            className="line-why"
            title={t(knowsAuthors ? `changes.why.${place.side}` : 'comments.add')}
            // A drag that selected text is no click.
            onClick={({ detail }) => (detail === 0 || getSelection()?.isCollapsed) && void explain(place)}
            {...keys}
          >
            <span className="line-sign">{SIGNS[kind]}</span>
            <span className="line-text">{content}</span>
          </button>
        )}
      </div>
    );
  };

  const notes = ({ place }: Line): ReactElement => (
    <Fragment key={place.side}>
      {answer && isAt(answer.place, place) && <output className="line-note">{answer.text}</output>}
      <LineComment
        id={id}
        place={place}
        isEditing={editing !== null && isAt(editing, place)}
        onEdit={setEditing}
      />
    </Fragment>
  );

  const rows = isSplit ? sideBySide(lines) : lines.map((line): [Line?, Line?] => [undefined, line]);
  return (
    <>
      {rows.map(([old, current], index) => (
        <Fragment key={index}>
          {isSplit ? (
            <div className="split-row">
              {cell(old, true)}
              {cell(current)}
            </div>
          ) : (
            cell(current)
          )}
          {old && old !== current && notes(old)}
          {current && notes(current)}
        </Fragment>
      ))}
    </>
  );
});

/** Tab stops once in a hunk, and the arrows go from line to line. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = KEY_STEPS[event.key];
  if (!step) return;

  const { currentTarget: own } = event;
  const all = [
    ...(own.closest('.review-diff')?.querySelectorAll<HTMLElement>(`button.${own.className}`) ?? []),
  ];
  all[all.indexOf(own) + step]?.focus();
  event.preventDefault();
}
