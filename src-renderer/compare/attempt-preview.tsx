import '../files/files.css';
import '../files/viewers/viewers.css';
import '../preview/preview.css';
import { observer } from 'mobx-react-lite';
import { Suspense, useRef, useState, type ReactElement } from 'react';
import type { Attempt } from '../../core/view-models/types';
import { Boundary } from '../app/boundary';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { useWidth } from '../files/use-width';
import { viewerOf } from '../files/viewer-table';
import { Page } from '../preview/page';
import { Stage, WIDTHS } from '../preview/stage';

const NO_TARGET = {};
const ignore = (): void => {};

interface Props {
  attempt: Attempt;
  /** Relative to the folder. */
  name: string;
}

/** A page or a document as one attempt has left it, drawn by the workbench's own parts. */
export const AttemptPreview = observer(function AttemptPreview({ attempt, name }: Props): ReactElement {
  const id = attempt.session;
  const view = useView('file', JSON.stringify({ id, path: name }));
  const facts = view.state?.value;
  const problem = view.failure ?? view.state?.problem;
  const { Content } = viewerOf(name);

  if (problem) return <p className="attempt-note">{say(problem.message)}</p>;
  if (!facts) return <Placeholder view={{}} />;
  if (facts.kind !== 'file')
    return <p className="attempt-note">{t(attempt.changes ? 'board.noSuchFile' : 'board.notYet')}</p>;
  if (!Content) return <AttemptPage key={name} id={id} name={name} />;

  const file = { id, name, turn: undefined, size: facts.size, stamp: facts.stamp };
  return (
    <div className="file-version">
      <Boundary key={name}>
        <Suspense fallback={<Placeholder view={{}} />}>
          <Content file={file} target={NO_TARGET} onSelect={ignore} />
        </Suspense>
      </Boundary>
    </div>
  );
});

function AttemptPage({ id, name }: { id: string; name: string }): ReactElement {
  const [page] = useState(() => new Page(id, { path: name }));
  const room = useRef<HTMLDivElement>(null);

  // No page is made for less than a phone's width, so a narrower column scales it down.
  const size = useWidth(room) < WIDTHS.phone ? 'phone' : 'pane';
  return (
    <div ref={room} className="preview-stages">
      <Stage page={page} size={size} />
    </div>
  );
}
