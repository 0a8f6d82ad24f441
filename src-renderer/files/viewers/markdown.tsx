import { observer } from 'mobx-react-lite';
import { useMemo, useRef, type ReactElement } from 'react';
import { t } from '../../app/language';
import { Markdown } from '../../chat/markdown';
import { Callout } from '../../controls/callout';
import { editOf } from '../file-drafts';
import { parentOf } from '../tree-rows';
import { TextViewer, type ViewerProps } from '../viewer-table';
import { useSelection } from './use-selection';
import { useText } from './use-text';
import { placeOf } from './viewer-controls';

/** It is drawn all at once, and more than this would freeze the window. */
const MAX_RENDERED_BYTES = 256 * 1024;

export const MarkdownViewer = observer(function MarkdownViewer(props: ViewerProps): ReactElement {
  if (props.file.size <= MAX_RENDERED_BYTES) return <Rendered {...props} />;
  return (
    <>
      <Callout tone="info" text={t('viewer.asSource')} />
      <TextViewer {...props} />
    </>
  );
});

const Rendered = observer(function Rendered(props: ViewerProps): ReactElement {
  const { id, name, turn } = props.file;
  const { part, instead } = useText(props);
  const page = useRef<HTMLDivElement>(null);
  const place = useMemo(() => ({ session: id, folder: parentOf(name) }), [id, name]);
  const text = (turn ? undefined : editOf(id, name)?.text) ?? part?.text ?? '';

  useSelection(page, props.onSelect, (_, selected) => linesOf(text, selected));
  if (!part) return instead;

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll
    <div ref={page} className="viewer-prose" tabIndex={0}>
      <Markdown text={text} place={place} />
    </div>
  );
});

/** The lines of the source that hold a rendered passage, if its letters and digits stand there exactly once. */
function linesOf(source: string, passage: string): string | undefined {
  const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  const lines = source.split('\n').map((line) => lettersOf(line.replace(/^\s*\d+[.)]\s|\]\([^)]*\)/g, '')));
  const [all, wanted] = [lines.join(''), lettersOf(passage)];
  const start = all.indexOf(wanted);
  if (start < 0 || all.lastIndexOf(wanted) !== start) return undefined;

  const lineAt = (position: number): number => {
    let end = 0;
    return lines.findIndex((line) => (end += line.length) > position) + 1;
  };
  return placeOf('line', lineAt(start), lineAt(start + wanted.length - 1));
}
