import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { mayHoldKey, useDraft } from '../drafts/use-draft';

/** The network allow list in the user's config file. */
export const HostList = observer(function HostList({ hosts }: { hosts: string[] }): ReactElement {
  const [typed, setTyped, clear] = useDraft<string>(['network', 'host'], '', mayHoldKey);
  const { run, problem } = useAction();

  const canAdd = typed.trim() !== '';
  const add = (): void =>
    run(async () => {
      await engine.call('network.allow', { host: typed });
      clear();
    });

  return (
    <>
      <h4>
        {t('network.title')}
        <small>{t('network.hint')}</small>
      </h4>
      <ul className="settings-list host-list" aria-label={t('network.title')}>
        {hosts.map((host) => (
          <li key={host}>
            <div>
              <code>{visibleLine(host)}</code>
            </div>
            <IconButton
              icon={X}
              label={t('network.remove', { host: visibleLine(host) })}
              onClick={() => run(() => engine.call('network.remove', { host }))}
            />
          </li>
        ))}
        <li>
          <input
            className="input mono"
            spellCheck={false}
            aria-label={t('network.host')}
            placeholder={t('network.example')}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={(event) => isKey(event, 'Enter') && canAdd && add()}
          />
          <Button disabled={!canAdd} onClick={add}>
            {t('network.add')}
          </Button>
        </li>
      </ul>
      {problem && <ProblemCard problem={problem} />}
    </>
  );
});
