import { ExternalLink, Info, MessageSquare, ShieldAlert, X, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type ReactNode } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { attempt } from '../app/actions';
import { t } from '../app/language';
import { Button, IconButton, onOwnClick } from '../controls/button';
import type { Page } from './page';

/** The rest follow as these are answered. */
const HOSTS_AT_ONCE = 3;
const SHOWN_LINK = 160;

/** The lines above a page: the hosts that it was kept from, and what it wants of the user. */
export const PageNotices = observer(function PageNotices({ page }: { page: Page }): ReactElement {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const { request, note } = page;
  const hosts = [...(page.console?.hosts ?? [])].filter(
    ([host, standing]) => standing && standing !== 'allow' && !dismissed.includes(host),
  );

  const openLink = (link: string): void => {
    open(link, '_blank', 'noopener,noreferrer');
    page.answer(false);
  };

  return (
    <div className="preview-notices" aria-live="polite">
      {(note === 'earlier' || note === 'later') && <Notice icon={Info} text={t(`past.${note}`)} />}
      {hosts.slice(0, HOSTS_AT_ONCE).map(([host, standing]) => (
        <Notice
          key={host}
          icon={ShieldAlert}
          text={t(standing === 'ask' ? 'preview.hostBlocked' : 'preview.hostDenied', { host })}
          onClose={() => setDismissed([...dismissed, host])}
        >
          {standing === 'ask' && (
            <Button
              title={t('preview.allowHint', { host })}
              onClick={onOwnClick(() => attempt(page.allow(host)))}
            >
              {t('preview.allow')}
            </Button>
          )}
        </Notice>
      ))}
      {request && (
        <div className="preview-request">
          {'link' in request ? (
            <Notice
              icon={ExternalLink}
              text={t('preview.link', { url: shortened(request.link) })}
              onClose={() => page.answer(false)}
            >
              <Button title={request.link} onClick={onOwnClick(() => openLink(request.link))}>
                {t('preview.openLink')}
              </Button>
            </Notice>
          ) : (
            <Notice
              icon={MessageSquare}
              text={t('preview.says', { text: visibleLine(request.says.replace(/\s+/g, ' ')) })}
              onClose={() => page.answer(false)}
            >
              {request.asks && (
                <Button onClick={onOwnClick(() => page.answer(true))}>{t('preview.ok')}</Button>
              )}
            </Notice>
          )}
        </div>
      )}
    </div>
  );
});

/** A name before an `@` could pass for the host. */
function shortened(link: string): string {
  const { href } = Object.assign(new URL(link), { username: '', password: '' });
  return href.length > SHOWN_LINK ? `${href.slice(0, SHOWN_LINK)}…` : href;
}

function Notice(props: {
  icon: LucideIcon;
  text: string;
  onClose?: () => void;
  children?: ReactNode;
}): ReactElement {
  const { icon: Icon, text, onClose, children } = props;
  return (
    <div className="preview-notice">
      <Icon className="muted" />
      <p>{text}</p>
      {children}
      {onClose && <IconButton icon={X} label={t('action.close')} onClick={onClose} />}
    </div>
  );
}
