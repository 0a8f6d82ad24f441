import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement, type SyntheticEvent } from 'react';
import { say, t } from '../../../app/language';
import { useAction } from '../../../app/use-action';
import { Button } from '../../../controls/button';
import { Callout } from '../../../controls/callout';
import { Field } from '../../../controls/field';
import { Modal } from '../../../controls/modal';
import type { Address } from '../drafts';

type Owner = 'project' | 'user';

interface Props {
  title: string;
  folder: string | null;
  /** What this is a copy of. */
  original?: Address;
  /** Set if the original itself gets the name, and stays where it is. */
  isRename?: boolean;
  onName: (name: string, owner: Owner) => Promise<void>;
  onClose: () => void;
}

/** Asks what a file is called, and where it is kept. */
export const NameDialog = observer(function NameDialog({
  title,
  folder,
  original,
  isRename,
  onName,
  onClose,
}: Props): ReactElement {
  const [name, setName] = useState(original ? original.name + (isRename ? '' : '-copy') : '');
  const [owner, setOwner] = useState<Owner>(
    folder === null || original?.owner === 'user' ? 'user' : 'project',
  );
  const { run, problem, isBusy } = useAction();

  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    run(() => onName(name.trim().replace(/\s+/g, '-'), owner));
  };

  return (
    <Modal title={title} className="flow-name-dialog" onClose={onClose}>
      <form onSubmit={submit}>
        <Field label={t('editor.name')} hint={t('library.nameHint')}>
          <input
            ref={field}
            className="input"
            spellCheck={false}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
        {!isRename && (
          <Field label={t('library.keepIn')}>
            <select
              className="input"
              value={owner}
              onChange={({ target }) => setOwner(target.value as Owner)}
            >
              <option value="project" disabled={folder === null}>
                {t('library.project')}
              </option>
              <option value="user">{t('library.user')}</option>
            </select>
          </Field>
        )}
        {problem && <Callout tone="bad" text={say(problem.message)} />}
        <div className="flow-actions">
          <span className="spacer" />
          <Button onClick={onClose}>{t('action.cancel')}</Button>
          <Button type="submit" look="primary" disabled={isBusy || !name.trim()}>
            {t(original ? 'action.save' : 'library.create')}
          </Button>
        </div>
      </form>
    </Modal>
  );
});
