import './files.css';
import './viewers/viewers.css';
import { ChevronsDownUp, Folder, Pencil, Search } from 'lucide-react';
import { runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { updateUi } from '../app/client-state';
import { folderName, t } from '../app/language';
import { useView } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { PickerOption } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';
import { showSheet } from '../palette/action-table';
import { showFile, shownFiles } from '../workbench/workbench-state';
import { editedFiles, lastShown, setLastShown } from './file-drafts';
import { FileTree } from './file-tree';
import { OpenFile } from './open-file';
import { TreeModel } from './tree-model';
import { useWidth } from './use-width';

/** From these widths the tree stands beside a file, and beside two versions of one. Below, they take turns. */
const ROOM_FOR_TREE = { one: 640, two: 1000 };

/** The session's folder itself, or a whole path. */
const OUTSIDE_TREE = /^(\.$|\/|[a-z]:\/)/i;

export const FilesPane = observer(function FilesPane({ id }: { id: string }): ReactElement {
  const view = useView('session', id);
  if (!view.state) return <Placeholder view={view} />;

  const { workspace, status } = view.state;
  const isWorking = status === 'running' || status === 'waiting';
  return <Files key={workspace} id={id} folder={workspace} isWorking={isWorking} />;
});

interface Props {
  id: string;
  folder: string | null;
  isWorking: boolean;
}

const Files = observer(function Files({ id, folder, isWorking }: Props): ReactElement {
  const pane = useRef<HTMLElement>(null);
  const width = useWidth(pane);
  const [model] = useState(() => new TreeModel(id));
  const [name, setName] = useState<string>();
  const address = shownFiles.get(id);

  useEffect(() => model.follow(), [model]);
  useLayoutEffect(() => {
    const path = shownFiles.get(id)?.path ?? lastShown(id);
    if (path && !shownFiles.has(id)) runInAction(() => shownFiles.set(id, { path }));
    setLastShown(id, path);
  }, [id, address]);

  const hasTree = !address || width >= (address.turn ? ROOM_FOR_TREE.two : ROOM_FOR_TREE.one);
  const isWide = width >= ROOM_FOR_TREE.one;

  /** Where they take turns, the one that goes would take the keyboard with it. */
  const keepFocus = (): void => {
    if (!pane.current?.contains(document.activeElement)) return;
    requestAnimationFrame(() => {
      if (document.activeElement === document.body)
        pane.current?.querySelector<HTMLElement>('[role="tree"], .file-back')?.focus();
    });
  };
  const open = (path: string): void => {
    keepFocus();
    showFile(id, { path });
  };
  const close = (): void => {
    keepFocus();
    setLastShown(id, undefined);
    runInAction(() => shownFiles.delete(id));
  };
  const onFound = (found: string, isFolder: boolean): void => {
    setName(found);
    if (!OUTSIDE_TREE.test(found)) model.reveal(found, isFolder);
    if (isFolder) close();
  };

  const rows = model.rows.get();
  const isEmpty = rows?.length === 0;

  return (
    <section ref={pane} className="files" aria-label={t('tree.title')}>
      {hasTree && (
        <div className={isWide && (address || !isEmpty) ? 'files-side' : 'files-main'}>
          <div className="pane-bar">
            <h2 className="truncate spacer" title={folder ?? undefined}>
              {folder ? folderName(folder) : t('tree.scratch')}
            </h2>
            <IconButton icon={Search} label={t('tree.quickOpen')} onClick={() => showSheet('files')} />
            <IconButton
              icon={ChevronsDownUp}
              label={t('tree.collapse')}
              onClick={() => model.collapseAll()}
            />
          </div>

          {!rows && <Placeholder view={{}} />}
          {rows && !isEmpty && <FileTree model={model} rows={rows} shown={address && name} onOpen={open} />}
          {isEmpty && (
            <div className="files-note">
              <p>{t(folder ? 'tree.empty' : 'tree.noFolder')}</p>
              {!folder && (
                <Button
                  icon={Folder}
                  disabled={isWorking}
                  onClick={() => updateUi({ isChoosingFolder: true, overlay: null })}
                >
                  {t('folder.choose')}
                </Button>
              )}
            </div>
          )}
          <Unsaved id={id} onOpen={open} />
        </div>
      )}

      {address && (
        <OpenFile
          key={address.path}
          id={id}
          address={address}
          onFound={onFound}
          onBack={hasTree ? undefined : close}
        />
      )}
      {!address && isWide && !isEmpty && <p className="files-note">{t('tree.choose')}</p>}
    </section>
  );
});

/** An edit must stay in reach when its folder is collapsed, or its file has gone from the tree. */
const Unsaved = observer(function Unsaved(props: {
  id: string;
  onOpen: (path: string) => void;
}): ReactElement | null {
  const names = editedFiles(props.id);
  if (names.length === 0) return null;

  return (
    <div className="files-unsaved">
      <h3>{t('edit.unsaved')}</h3>
      {names.map((name) => (
        <PickerOption
          key={name}
          icon={Pencil}
          label={visibleLine(name)}
          onSelect={() => props.onOpen(name)}
        />
      ))}
    </div>
  );
});
