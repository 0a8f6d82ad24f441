import { FileCode, Server } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { FormEvent, ReactElement } from 'react';
import type { PreviewOffers } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { PickerOption } from '../controls/menu';
import { sessionKey } from '../drafts/message-drafts';
import { mayHoldKey, useDraft } from '../drafts/use-draft';
import type { PageAddress } from '../workbench/workbench-state';

interface Props {
  id: string;
  offers: PreviewOffers | undefined;
  onChoose: (address: PageAddress) => void;
}

export function serverAt(port: number | string): PageAddress {
  return { url: `http://localhost:${port}` };
}

/** A field for a port, an address or a file, above the session's servers and the folder's pages. */
export const PageList = observer(function PageList({ id, offers, onChoose }: Props): ReactElement {
  const [typed, setTyped, clear] = useDraft<string>(sessionKey(id, 'preview', 'address'), '', mayHoldKey);
  const { ports = [], pages = [] } = offers ?? {};

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onChoose(addressOf(typed.trim()));
    clear();
  };

  return (
    <>
      <form onSubmit={submit}>
        <input
          className="input"
          aria-label={t('preview.address')}
          placeholder={t('preview.address')}
          autoCapitalize="off"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          {t('preview.open')}
        </Button>
      </form>
      {ports.length > 0 && <h3>{t('preview.servers')}</h3>}
      {ports.map((port) => (
        <PickerOption
          key={port}
          icon={Server}
          label={`localhost:${port}`}
          onSelect={() => onChoose(serverAt(port))}
        />
      ))}
      {pages.length > 0 && <h3>{t('preview.pages')}</h3>}
      {pages.map((path) => (
        <PickerOption
          key={path}
          icon={FileCode}
          label={visibleLine(path)}
          onSelect={() => onChoose({ path })}
        />
      ))}
      {offers && ports.length + pages.length === 0 && <p className="placeholder">{t('preview.empty')}</p>}
    </>
  );
});

function addressOf(typed: string): PageAddress {
  if (/^(\d{1,5}|:\d{1,5}([/?#].*)?)$/.test(typed)) return serverAt(typed.replace(/^:/, ''));
  if (/^[a-z]+:\/\//i.test(typed)) return { url: typed };
  return /^(localhost|[\w.-]+:\d+|\[::1\](:\d+)?)([/?#]|$)/i.test(typed)
    ? { url: `http://${typed}` }
    : { path: typed };
}
