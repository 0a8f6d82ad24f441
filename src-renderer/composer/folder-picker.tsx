import { Folder, FolderOpen, MessageCircle } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement, type SyntheticEvent } from 'react';
import { ui, updateUi } from '../app/client-state';
import { engine } from '../app/connection';
import { folderName, say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { settings } from '../app/use-view';
import { Button } from '../controls/button';
import { Picker, PickerOption } from '../controls/menu';
import { useDraft } from '../drafts/use-draft';

interface Props {
  path: string | null;
  recent: string[];
  /** A turn keeps the folder that it started in. */
  isLocked: boolean;
  onChoose: (path: string | null) => void;
}

export const FolderPicker = observer(function FolderPicker({
  path,
  recent,
  isLocked,
  onChoose,
}: Props): ReactElement {
  const [typed, setTyped] = useDraft(['folder', 'path'], '');
  const action = useAction();

  const choose = (folder: string | null): void => {
    onChoose(folder);
    setTyped('');
    updateUi({ isChoosingFolder: false });
  };
  const check = (folder: string): void =>
    action.run(async () => choose(await engine.call('folder.check', { path: folder })));

  const browse = async (): Promise<void> => {
    const folder = await engine.call('folder.browse', {});
    if (folder) check(folder);
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    check(typed.trim());
  };

  const trigger = (
    <Button look="quiet" icon={Folder} title={path ?? undefined} disabled={isLocked}>
      <span className="truncate">{path ? folderName(path) : t('folder.choose')}</span>
    </Button>
  );

  return (
    <Picker
      trigger={trigger}
      label={t('folder.choose')}
      isOpen={ui.isChoosingFolder && !isLocked}
      onOpenChange={(isChoosingFolder) => updateUi({ isChoosingFolder })}
    >
      <form onSubmit={submit}>
        <input
          className="input"
          aria-label={t('folder.path')}
          placeholder={t('folder.pathHint')}
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          {t('folder.use')}
        </Button>
      </form>
      {action.problem && (
        <p className="placeholder tone-bad" role="alert">
          {say(action.problem.message)}
        </p>
      )}
      {settings.state?.isDesktop && (
        <PickerOption icon={FolderOpen} label={t('folder.browse')} onSelect={() => action.run(browse)} />
      )}
      <PickerOption
        icon={MessageCircle}
        label={t('folder.none')}
        isChosen={path === null}
        onSelect={() => choose(null)}
      />
      {recent.length > 0 && <h3>{t('folder.recent')}</h3>}
      {recent.map((folder) => (
        <PickerOption
          key={folder}
          icon={Folder}
          label={folderName(folder)}
          hint={folder}
          isChosen={folder === path}
          onSelect={() => check(folder)}
        />
      ))}
    </Picker>
  );
});
