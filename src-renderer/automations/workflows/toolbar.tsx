import { ArrowLeft, Ellipsis, Plus, Redo2, Undo2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { t } from '../../app/language';
import { Button, IconButton } from '../../controls/button';
import { Menu, MenuItem } from '../../controls/menu';
import type { Editor } from './editor';
import { RunButton } from './run/run-button';

interface Props {
  editor: Editor;
  hasPalette: boolean;
  onPalette: () => void;
  onDetails: () => void;
  onClose: () => void;
}

export const Toolbar = observer(function Toolbar(props: Props): ReactElement {
  const { editor, hasPalette, onPalette, onDetails, onClose } = props;
  const { address, history, isUnsaved } = editor;
  const isBuiltIn = address.owner === 'built-in';

  return (
    <div className="flow-toolbar">
      <div className="flow-toolbar-title">
        <IconButton icon={ArrowLeft} label={t('editor.back')} onClick={onClose} />
        <h2 className="truncate" title={address.name}>
          {history.present.title ?? address.name}
        </h2>
        {history.present.title && !isBuiltIn && <code className="muted truncate">{address.name}</code>}
        {isBuiltIn && <span className="badge">{t('library.built-in')}</span>}
        {isUnsaved && <span className="badge flow-unsaved">{t('editor.unsaved')}</span>}
      </div>

      <Button look="quiet" icon={Plus} aria-pressed={hasPalette} onClick={onPalette}>
        {t('editor.nodes')}
      </Button>
      <IconButton
        icon={Undo2}
        label={t('action.undo')}
        disabled={history.past.length === 0}
        onClick={() => editor.undo()}
      />
      <IconButton
        icon={Redo2}
        label={t('menu.redo')}
        disabled={history.future.length === 0}
        onClick={() => editor.redo()}
      />
      <Menu trigger={<IconButton icon={Ellipsis} label={t('editor.more')} />} leavesFocus>
        <MenuItem label={t('editor.details')} onSelect={onDetails} />
        <MenuItem label={t('editor.saveCopy')} onSelect={() => editor.set({ asking: 'copy' })} />
        {isUnsaved && <MenuItem label={t('editor.discard')} onSelect={() => void editor.load()} />}
      </Menu>
      <Button disabled={!isUnsaved && !isBuiltIn} onClick={() => void editor.save()}>
        {t(isBuiltIn ? 'editor.saveCopy' : 'action.save')}
      </Button>
      <RunButton editor={editor} />
    </div>
  );
});
