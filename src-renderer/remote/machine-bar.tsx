import './remote.css';
import { Hand, Laptop, Server, Unplug } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { attempt } from '../app/actions';
import { engine, host, machine } from '../app/connection';
import { say, t } from '../app/language';
import { settings } from '../app/use-view';
import { Button } from '../controls/button';
import { DaemonForm } from './daemon-form';
import { hostOf, remote } from './remote-state';

/** Says which machine the window is on, and what waits on the other. A window that knows no daemon has none. */
export const MachineBar = observer(function MachineBar(): ReactElement | null {
  const { daemon, waitingElsewhere = [] } = remote?.state ?? {};
  const address = machine ?? daemon?.address;
  if (!address) return null;

  const name = { host: hostOf(address) };
  const isDown = machine !== null && (engine.connection === 'lost' || Boolean(daemon?.problem));
  const move = (sessionId?: string): void =>
    attempt(host.call('remote.move', { to: machine ? 'local' : 'daemon', sessionId }));
  const Icon = machine ? Server : Laptop;

  return (
    <section
      className={`machine-bar ${machine ? 'is-away' : ''} ${isDown ? 'is-down' : ''}`}
      aria-label={t('remote.machine')}
    >
      {isDown ? <Unplug /> : <Icon />}
      <strong>{machine ? t('remote.on', name) : t('remote.here')}</strong>
      {machine && <span className="machine-name truncate">{settings.state?.hostname}</span>}
      <span className="spacer" />

      {waitingElsewhere.length > 0 && (
        <Button icon={Hand} className="machine-waiting" onClick={() => move(waitingElsewhere[0])}>
          {t(machine ? 'remote.waitingHere' : 'remote.waitingThere', {
            ...name,
            count: waitingElsewhere.length,
          })}
        </Button>
      )}
      <Button look="quiet" onClick={() => move()}>
        {machine ? t('remote.back') : t('remote.goTo', name)}
      </Button>
      {isDown && <p role="alert">{daemon?.problem ? say(daemon.problem.message) : t('remote.lost', name)}</p>}
    </section>
  );
});

/** Stands for a daemon that has not answered yet. With no settings to open, a new link is taken here. */
export const Unreached = observer(function Unreached(): ReactElement {
  const daemon = remote?.state?.daemon;

  return (
    <main className="unreached">
      {daemon?.problem ? (
        <DaemonForm daemon={daemon} />
      ) : (
        <p className="placeholder placeholder-late">{t('remote.connecting')}</p>
      )}
    </main>
  );
});
