import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight, Diff, Dot, Pencil, Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { createElement, useEffect, useMemo, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { isTouch } from '../app/appearance';
import { say, t } from '../app/language';
import { editOf } from './file-drafts';
import type { TreeModel } from './tree-model';
import { parentOf, type Row, type TreeRows } from './tree-rows';
import { viewerOf } from './viewer-table';

const ROW_HEIGHTS = { mouse: 26, touch: 40 };
const INDENT = 14;
const PAGE_ROWS = 15;

/** Letters typed closer together than this spell one name. */
const TYPING_PAUSE_MS = 700;

const MOVES: Record<string, number | undefined> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE_ROWS,
  PageUp: -PAGE_ROWS,
  End: Infinity,
  Home: -Infinity,
};

const SIGNS = { added: Plus, modified: Diff, holdsChanges: Dot };

interface Props {
  model: TreeModel;
  rows: TreeRows;
  /** The file that the viewer shows. */
  shown: string | undefined;
  onOpen: (path: string) => void;
}

export const FileTree = observer(function FileTree({ model, rows, shown, onOpen }: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const typed = useRef({ text: '', time: 0 });
  const height = isTouch.get() ? ROW_HEIGHTS.touch : ROW_HEIGHTS.mouse;
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });
  useEffect(() => list.measure(), [list, height]);

  const cursor = model.cursor.get();
  const found = useMemo(() => rows.indexOf(cursor), [rows, cursor]);
  const index = Math.max(0, found);

  // Only a move of the cursor scrolls. Files that come and go above it do not.
  const scrolledTo = useRef<string>(undefined);
  useEffect(() => {
    if (found < 0 || scrolledTo.current === cursor) return;
    scrolledTo.current = cursor;
    list.scrollToIndex(found);
  }, [list, cursor, found]);

  const choose = ({ path, isFolder, note }: Row): void => {
    model.moveTo(path);
    if (isFolder) model.setExpanded(path, !model.expanded.has(path));
    else if (!note) onOpen(path);
  };

  const spelled = ({ key, timeStamp }: KeyboardEvent): Row | undefined => {
    const earlier = timeStamp - typed.current.time < TYPING_PAUSE_MS ? typed.current.text : '';
    const text = earlier + key.toLowerCase();
    typed.current = { text, time: timeStamp };

    const fits = (name: string): boolean => name.toLowerCase().startsWith(text);
    return rows.find(earlier ? index : index + 1, fits) ?? rows.find(0, fits);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const row = rows.at(index);
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;

    const isOpen = row.isFolder && model.expanded.has(row.path);
    const move = key === 'ArrowRight' && isOpen ? 1 : MOVES[key];
    const goTo = (target: Row | undefined): void => target && model.moveTo(target.path);

    if (move) goTo(rows.at(Math.max(0, Math.min(rows.length - 1, index + move))));
    else if (key === 'Enter' || key === ' ') choose(row);
    else if (key === 'ArrowRight') model.setExpanded(row.path, row.isFolder);
    else if (key === 'ArrowLeft' && isOpen) model.setExpanded(row.path, false);
    else if (key === 'ArrowLeft') model.moveTo(parentOf(row.path) || row.path);
    else if (key.length === 1) goTo(spelled(event));
    else return;
    event.preventDefault();
  };

  const items = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="file-tree"
      role="tree"
      tabIndex={0}
      aria-label={t('tree.title')}
      aria-activedescendant={items.some((item) => item.index === index) ? `tree-row-${index}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {items.map(({ index: at, start }) => {
          const row = rows.at(at);
          return (
            row && (
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the keys go to the tree
              <div
                key={row.path}
                id={`tree-row-${at}`}
                role="treeitem"
                aria-level={row.depth + 1}
                aria-expanded={row.isFolder ? model.expanded.has(row.path) : undefined}
                aria-selected={row.path === shown}
                className={at === index ? 'has-cursor' : undefined}
                style={{ top: start, height, paddingLeft: 6 + row.depth * INDENT }}
                onClick={() => choose(row)}
              >
                <RowContent model={model} row={row} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
});

const RowContent = observer(function RowContent(props: { model: TreeModel; row: Row }): ReactElement {
  const { model, row } = props;
  const { path, isFolder, note } = row;
  const text = note ? say(note) : visibleLine(row.name);
  const mark = model.marks.get().get(path);
  const Chevron = model.expanded.has(path) ? ChevronDown : ChevronRight;
  const Icon = isFolder ? Chevron : viewerOf(path).icon;

  return (
    <>
      {!note && <Icon className="muted" />}
      <span className={`truncate spacer ${note ? 'muted' : ''}`} title={text}>
        {text}
      </span>
      {editOf(model.id, path) && <Pencil className="tone-busy" aria-label={t('edit.unsaved')} />}
      {mark && (
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is a sign, not a picture
        <span className="tree-mark" data-mark={mark} role="img" title={t(`tree.${mark}`)}>
          {createElement(SIGNS[mark])}
        </span>
      )}
    </>
  );
});
