import { AppWindow, ChevronLeft, Code, Pencil, TextQuote, X } from 'lucide-react';
import { runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { Suspense, useCallback, useEffect, useEffectEvent, useState, type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { Boundary } from '../app/boundary';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { FileActions } from '../code/file-actions';
import { Button, IconButton } from '../controls/button';
import { Callout } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { quote, showFile, shownFiles, showPage, type FileAddress } from '../workbench/workbench-state';
import { editOf } from './file-drafts';
import { nameOf, parentOf } from './tree-rows';
import { TurnPicker } from './turn-picker';
import { TextViewer, viewerOf, type Passage, type ViewerProps } from './viewer-table';

/** The message names the place, so the agent can read the rest there. */
const MAX_QUOTED_CHARACTERS = 20_000;

interface Props {
  id: string;
  address: FileAddress;
  /** Gives the tree's name for the path, once the engine has found it. */
  onFound: (name: string, isFolder: boolean) => void;
  onBack: (() => void) | undefined;
}

export const OpenFile = observer(function OpenFile({ id, address, onFound, onBack }: Props): ReactElement {
  const { path, line, turn } = address;
  const view = useView('file', JSON.stringify({ id, path }));
  const facts = view.state?.value;
  const name = facts?.name ?? path;
  const { hasSource, isPage } = viewerOf(name);
  const isEdited = editOf(id, name) !== undefined;

  // A line or an edit calls for the source, and saving the edit does not take that away.
  const [choice, setChoice] = useState({ address, isEdited: false, isSource: Boolean(line) });
  if (choice.address !== address || choice.isEdited !== isEdited) {
    const isCalledFor = choice.address === address ? isEdited : Boolean(line);
    setChoice({ address, isEdited, isSource: choice.isSource || isCalledFor });
  }
  const isSource = Boolean(hasSource) && choice.isSource;

  const tell = useEffectEvent(onFound);
  const [found, isFolder] = [facts?.name, facts?.kind === 'folder'];
  useEffect(() => {
    if (found) tell(found, isFolder);
  }, [found, isFolder, address]);

  const chooseTurn = (chosen: number | undefined): void => showFile(id, { path, turn: chosen });
  const shared = { id, name, address, isSource };
  const folder = parentOf(name);

  return (
    <div className="files-main">
      <div className="pane-bar">
        {onBack && (
          <IconButton className="file-back" icon={ChevronLeft} label={t('viewer.back')} onClick={onBack} />
        )}
        <h2 className="file-title" title={visibleLine(name)}>
          <span className="truncate muted">{visibleLine(folder)}</span>
          {folder && <span className="muted">/</span>}
          <span className="truncate">{visibleLine(nameOf(name))}</span>
          {isEdited && <Pencil className="tone-busy" aria-label={t('edit.unsaved')} />}
        </h2>
        {hasSource && (
          <IconButton
            icon={Code}
            label={t('viewer.source')}
            aria-pressed={isSource}
            onClick={() => setChoice({ ...choice, isSource: !isSource })}
          />
        )}
        {isPage && (
          <IconButton
            icon={AppWindow}
            label={t('viewer.preview')}
            onClick={() => showPage(id, { path: name, turn })}
          />
        )}
        {facts && (
          <TurnPicker
            id={id}
            turn={turn}
            onChoose={chooseTurn}
            onRewound={() => runInAction(() => shownFiles.set(id, { path }))}
          />
        )}
        {facts?.kind === 'file' && <FileActions sessionId={id} path={name} line={line} />}
      </div>

      <div className="file-versions">
        {turn && (
          <section className="file-version" aria-label={t('past.afterTurn', { turn })}>
            <h3 className="file-caption">
              {t('past.afterTurn', { turn })}
              <IconButton icon={X} label={t('past.onlyToday')} onClick={() => chooseTurn(undefined)} />
            </h3>
            {facts && <PastVersion key={turn} {...shared} turn={turn} />}
          </section>
        )}
        <section className="file-version" aria-label={t('past.today')}>
          {turn && <h3 className="file-caption">{t('past.today')}</h3>}
          <Version {...shared} view={view} turn={undefined} />
        </section>
      </div>
    </div>
  );
});

interface VersionProps {
  id: string;
  name: string;
  address: FileAddress;
  isSource: boolean;
  turn: number | undefined;
  view: ReturnType<typeof useView<'file'>>;
}

const PastVersion = observer(function PastVersion(props: Omit<VersionProps, 'view'>): ReactElement {
  const { id, name: path, turn } = props;
  return <Version {...props} view={useView('file', JSON.stringify({ id, path, turn }))} />;
});

const Version = observer(function Version(props: VersionProps): ReactElement {
  const { id, name, address, isSource, turn, view } = props;
  const [selection, setSelection] = useState<{ get?: () => Passage }>({});
  const onSelect = useCallback<ViewerProps['onSelect']>((get) => setSelection({ get }), []);

  const facts = view.state?.value;
  const file = facts?.kind === 'file' ? facts : undefined;
  const problem = view.failure ?? view.state?.problem;
  const isEdited = !turn && editOf(id, name) !== undefined;

  // An edit must stay in reach when its file has gone.
  if (!file && !(isEdited && view.state)) {
    if (problem) return <p className="files-note">{say(problem.message)}</p>;
    return facts?.kind === 'missing' ? (
      <p className="files-note">{t('viewer.missing')}</p>
    ) : (
      <Placeholder view={{}} />
    );
  }

  const Content = (file && !isSource && viewerOf(name).Content) || TextViewer;
  const shown = { id, name, turn, size: file?.size ?? 0, stamp: file?.stamp ?? '' };
  const { get } = selection;

  return (
    <>
      {file?.nearest && <Callout tone="info" text={t(`past.${file.nearest}`)} />}
      <Boundary key={String(isSource)}>
        <Suspense fallback={<Placeholder view={{}} />}>
          <Content file={shown} target={address} onSelect={onSelect} />
        </Suspense>
      </Boundary>
      {get && (
        <Button
          className="file-quote"
          icon={TextQuote}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            quotePassage(id, turn ? t('quoted.afterTurn', { name, turn }) : name, get());
            onSelect(undefined);
          }}
        >
          {t('viewer.quote')}
        </Button>
      )}
    </>
  );
});

function quotePassage(id: string, name: string, { text, place }: Passage): void {
  const isCut = text.length > MAX_QUOTED_CHARACTERS;
  const kept = isCut ? text.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed() + t('quoted.cut') : text;

  // The message box takes the keyboard only from a control that is not in use.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  quote(id, kept, visibleLine(place ? t('quoted.in', { name, place }) : name));
}
