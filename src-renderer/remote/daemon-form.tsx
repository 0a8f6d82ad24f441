import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { DaemonState } from '../../core/view-models/types';
import { host, machine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Field, isKey } from '../controls/field';
import { useDraft } from '../drafts/use-draft';
import { hostOf } from './remote-state';

/** Puts this window on another machine's daemon. */
export const DaemonForm = observer(function DaemonForm(props: { daemon: DaemonState | null }): ReactElement {
  const { daemon } = props;
  const [link, setLink, clearLink] = useDraft(['remote', 'link'], '', () => true);
  const [plainHost, setPlainHost] = useState<string>();
  const { run, problem, isBusy, clear } = useAction();
  const isReady = link.trim() !== '' && !isBusy;

  const connect = (acceptsPlainHttp = false): void =>
    run(async () => {
      setPlainHost(undefined);
      const asked = (await host.call('remote.connect', { link, acceptsPlainHttp }))?.plainHost;
      if (asked) setPlainHost(asked);
      else clearLink();
    });
  const status = ({ isConnected, problem: trouble }: DaemonState): string =>
    trouble ? say(trouble.message) : t(isConnected ? 'remote.connected' : 'remote.connecting');

  return (
    <section className="remote" aria-label={t('remote.drive')}>
      <header>
        <h4>{t('remote.drive')}</h4>
        <small>{t('remote.drive.hint')}</small>
      </header>

      {daemon && (
        <ul className="settings-list">
          <li>
            <div>
              <span className="settings-name">{hostOf(daemon.address)}</span>
              <small>{status(daemon)}</small>
            </div>
            <Button onClick={() => run(() => host.call('remote.move', { to: machine ? 'local' : 'daemon' }))}>
              {t(machine ? 'remote.back' : 'remote.open')}
            </Button>
            <Button look="quiet" onClick={() => run(() => host.call('remote.forget', {}))}>
              {t('remote.forget')}
            </Button>
          </li>
        </ul>
      )}

      <Field
        label={t(daemon ? 'remote.daemonLink.other' : 'remote.daemonLink')}
        action={
          <Button disabled={!isReady} onClick={() => connect()}>
            {t(isBusy ? 'remote.connecting' : 'remote.connect')}
          </Button>
        }
      >
        <input
          className="input"
          spellCheck={false}
          autoComplete="off"
          placeholder="https://cairn.example.com/?token=…"
          value={link}
          onKeyDown={(event) => isKey(event, 'Enter') && isReady && connect()}
          onChange={({ target }) => {
            setLink(target.value);
            setPlainHost(undefined);
            clear();
          }}
        />
      </Field>
      {(plainHost ?? problem) && (
        <div ref={reveal}>
          {problem && <ProblemCard problem={problem} />}
          {plainHost && (
            <Callout tone="warn" text={t('remote.plainHttp', { host: plainHost })}>
              <Button onClick={() => connect(true)}>{t('remote.connectAnyway')}</Button>
            </Callout>
          )}
        </div>
      )}
    </section>
  );
});

/** The form ends its page, so what appears under it may be out of sight. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
