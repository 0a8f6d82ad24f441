import { observer } from 'mobx-react-lite';
import { useState, type FormEvent, type ReactElement } from 'react';
import type { SharingChoice, SharingState } from '../../core/view-models/types';
import { host } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { CopyButton } from '../controls/copy-button';
import { Field } from '../controls/field';
import { useEdits } from '../drafts/use-draft';
import { QrCode } from './qr-code';
import { hostOf } from './remote-state';

/** Lets a browser or a phone use this computer's sessions. */
export const SharingForm = observer(function SharingForm({
  sharing,
}: {
  sharing: SharingState;
}): ReactElement {
  const { run, problem, isBusy } = useAction();
  const [form, change, clear, edits] = useEdits(['remote', 'sharing'], {
    port: String(sharing.port),
    names: sharing.names.join(', '),
  });
  const failure = problem ?? sharing.problem;

  const share = (changes: Partial<SharingChoice>): void => run(() => host.call('remote.share', changes));
  const apply = (event: FormEvent): void => {
    event.preventDefault();
    run(async () => {
      const names = form.names.split(/[\s,，]+/).filter(Boolean);
      await host.call('remote.share', { port: Number(form.port), names });
      clear();
    });
  };

  return (
    <section className="remote" aria-label={t('remote.share')}>
      <header>
        <label className="routing-switch">
          <input
            type="checkbox"
            checked={sharing.isOn}
            onChange={({ target }) => share({ isOn: target.checked })}
          />
          {t('remote.share')}
        </label>
        <small>{t('remote.share.hint')}</small>
      </header>
      {failure && <ProblemCard problem={failure} />}

      {sharing.isOn && (
        <>
          {sharing.links.length > 0 && (
            <Links links={sharing.links} onRenew={() => run(() => host.call('remote.renewLink', {}))} />
          )}
          <Field label={t('remote.reach')}>
            <select
              className="input"
              value={sharing.isOnNetwork ? 'network' : 'loopback'}
              onChange={({ target }) => share({ isOnNetwork: target.value === 'network' })}
            >
              <option value="loopback">{t('remote.reach.loopback')}</option>
              <option value="network">{t('remote.reach.network')}</option>
            </select>
          </Field>
          {sharing.isOnNetwork && <Callout tone="warn" text={t('remote.reach.warning')} />}

          <form className="remote-address" onSubmit={apply}>
            <Field label={t('remote.port')}>
              <input
                className="input"
                type="number"
                required
                min={1}
                max={65_535}
                value={form.port}
                onChange={({ target }) => change({ port: target.value })}
              />
            </Field>
            <Field
              label={t('remote.names')}
              action={
                <Button type="submit" disabled={isBusy || (edits.length === 0 && !sharing.problem)}>
                  {t('remote.apply')}
                </Button>
              }
            >
              <input
                className="input"
                spellCheck={false}
                placeholder="cairn.example.com"
                value={form.names}
                onChange={({ target }) => change({ names: target.value })}
              />
            </Field>
          </form>
        </>
      )}
    </section>
  );
});

const Links = observer(function Links(props: { links: string[]; onRenew: () => void }): ReactElement {
  const { links } = props;
  const [chosen, setChosen] = useState<string>();
  const link = links.find((each) => hostOf(each) === chosen) ?? links[0] ?? '';
  const isLoopback = new URL(link).hostname === '127.0.0.1';

  return (
    <div className="remote-link">
      <QrCode text={link} label={t('remote.qr')} />
      <div>
        <Field
          label={t('remote.link')}
          hint={t(isLoopback ? 'remote.link.loopback' : 'remote.link.hint')}
          action={<CopyButton text={link} />}
        >
          <input className="input mono" readOnly value={link} onFocus={({ target }) => target.select()} />
        </Field>
        <footer>
          {links.length > 1 && (
            <select
              className="input"
              aria-label={t('remote.link.address')}
              value={hostOf(link)}
              onChange={({ target }) => setChosen(target.value)}
            >
              {links.map((each) => (
                <option key={each}>{hostOf(each)}</option>
              ))}
            </select>
          )}
          <Button onClick={props.onRenew}>{t('remote.renew')}</Button>
        </footer>
        <small>{t('remote.renew.hint')}</small>
      </div>
    </div>
  );
});
