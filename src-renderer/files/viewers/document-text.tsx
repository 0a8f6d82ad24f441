import './office.css';
import { observer } from 'mobx-react-lite';
import { useRef, useState, type ReactElement } from 'react';
import { visibleText } from '../../../resources/translations/visible-text';
import { formatBytes, t } from '../../app/language';
import { useView } from '../../app/use-view';
import { placeColumn, placeName, shortPlace } from '../../code/passage-text';
import { Placeholder } from '../../controls/placeholder';
import { TextViewer, type ViewerProps } from '../viewer-table';
import { useSelection } from './use-selection';
import { Foot, Pager, Unshown } from './viewer-controls';

const PASSAGES_AT_ONCE = 500;

/** A document's paragraphs or cells, each beside its place. `toggle` is set where the user chose this over its pages. */
export const DocumentText = observer(function DocumentText(
  props: ViewerProps & { toggle?: ReactElement },
): ReactElement {
  const { file, toggle } = props;
  const view = useView('documentText', JSON.stringify({ id: file.id, path: file.name, turn: file.turn }));
  const list = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState(0);

  useSelection(list, props.onSelect, (range) => {
    const rows = [...(list.current?.querySelectorAll<HTMLElement>('[data-place]') ?? [])];
    const places = rows.filter((row) => range.intersectsNode(row)).map(({ dataset }) => dataset.place);
    return [...new Set([places[0], places.at(-1)])].filter(Boolean).join(' – ') || undefined;
  });

  const text = view.state?.value;
  if (!text) return <Placeholder view={{ failure: view.failure ?? view.state?.problem ?? undefined }} />;
  if (text.kind === 'plain') return <TextViewer {...props} />;

  const all = text.kind === 'read' ? text.passages : [];
  const count = Math.ceil(all.length / PASSAGES_AT_ONCE);
  const index = Math.max(0, Math.min(chosen, count - 1));
  const shown = all.slice(index * PASSAGES_AT_ONCE, (index + 1) * PASSAGES_AT_ONCE);

  return (
    <>
      {text.kind !== 'read' || count === 0 ? (
        <Unshown file={file} why={text.kind === 'read' ? 'documents.noText' : `viewer.${text.kind}`} />
      ) : (
        <div
          key={index}
          ref={list}
          className="viewer-passages passages"
          style={placeColumn(shown.map(({ place }) => place))}
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll
          tabIndex={0}
        >
          {shown.map(({ place, text: words }, at) => (
            <div key={at} className="line" data-place={placeName(place)}>
              <span className="line-number">{place !== shown[at - 1]?.place && shortPlace(place)}</span>
              <span className="line-text">{visibleText(words)}</span>
            </div>
          ))}
        </div>
      )}
      {(count > 0 || toggle) && (
        <Foot
          facts={[
            t(text.kind === 'read' && text.isCut ? 'documents.startOnly' : 'documents.textOnly'),
            formatBytes(file.size),
          ]}
        >
          {toggle}
          {count > 1 && <Pager label={t('viewer.part')} index={index} count={count} onGo={setChosen} />}
        </Foot>
      )}
    </>
  );
});
