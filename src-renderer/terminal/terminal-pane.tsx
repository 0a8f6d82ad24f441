import './terminal.css';
import { RotateCcw, TextQuote } from 'lucide-react';
import { when } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import { isTouch } from '../app/appearance';
import { watchUser } from '../app/attention';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { quote } from '../workbench/workbench-state';
import { Emulator } from './emulator';
import { keyboardOffer, offerKeyboard } from './terminal-state';

const PHONE_KEYS = {
  Esc: '\x1b',
  Tab: '\t',
  '^C': '\x03',
  '←': '\x1b[D',
  '↓': '\x1b[B',
  '↑': '\x1b[A',
  '→': '\x1b[C',
};

export const TerminalPane = observer(function TerminalPane({ id }: { id: string }): ReactElement {
  const view = useView('terminal', id);
  const session = useView('session', id).state;
  const shell = view.state?.shell;
  const opening = useAction();
  const [isAsking, setAsking] = useState(false);
  const [emulator, setEmulator] = useState<Emulator>();
  const screen = useRef<HTMLDivElement>(null);

  // One that was never typed in may be ended to make room for another session's.
  const [hadShell, setHadShell] = useState(false);
  if (shell && !hadShell) setHadShell(true);
  const hasEnded = shell ? shell.hasEnded : hadShell;

  const open = (isNew: boolean): void => {
    const hasStayed = watchUser();
    setAsking(false);
    opening.run(async () => {
      const oldId = shell?.id;
      await engine.call('terminal.open', { id, isNew });
      if (!isNew) return;

      await when(() => Boolean(view.state?.shell) && view.state?.shell?.id !== oldId);
      offerKeyboard(hasStayed);
    });
  };

  // The shell follows the session to another folder, and comes back after a restart of the engine.
  const place = engine.connection === 'open' && session && !session.isDeleted && `${id} ${session.workspace}`;
  const arrive = useEffectEvent(() => open(false));
  useEffect(() => {
    if (place) arrive();
  }, [place]);

  useEffect(() => {
    const made = shell?.id && screen.current ? new Emulator(id, shell.id, screen.current) : undefined;
    setEmulator(made);
    return () => made?.close();
  }, [id, shell?.id]);

  const offer = keyboardOffer.get();
  const isReady = emulator && emulator.shellId === shell?.id;
  useEffect(() => {
    if (!offer || !isReady) return;
    if (offer()) emulator.focus();
    offerKeyboard(null);
  }, [offer, isReady, emulator]);

  return (
    <section className="terminal-pane" aria-label={t('terminal.title')}>
      <div className="pane-bar">
        {shell && (
          <span className="terminal-place truncate" title={shell.folder}>
            <code>{shell.program ?? shell.name}</code>
            {session?.workspace && <span className="muted">{folderName(shell.folder)}</span>}
          </span>
        )}
        <span className="spacer" />
        {!isTouch.get() && <small className="terminal-leave muted">{t('terminal.leave')}</small>}
        <IconButton
          icon={TextQuote}
          label={t(emulator?.hasSelection.get() ? 'terminal.quote' : 'terminal.quoteScreen')}
          disabled={!emulator}
          onClick={() => emulator && quote(id, emulator.text, t('terminal.title'))}
        />
        <IconButton
          icon={RotateCcw}
          label={t('terminal.new')}
          disabled={!shell || opening.isBusy}
          onClick={() => (shell?.isBusy ? setAsking(true) : open(true))}
        />
      </div>

      {opening.problem && (
        <ProblemCard problem={opening.problem}>
          <Button onClick={() => open(false)}>{t('action.retry')}</Button>
        </ProblemCard>
      )}
      {isAsking && shell?.isBusy && (
        <Callout tone="warn" text={t('terminal.confirmNew')}>
          <Button onClick={() => setAsking(false)}>{t('action.cancel')}</Button>
          <Button onClick={() => open(true)}>{t('terminal.endIt')}</Button>
        </Callout>
      )}
      {!shell && !hadShell && !opening.problem && <Placeholder view={{ failure: view.failure }} />}

      <div className="terminal-frame">
        <div className="terminal-screen" ref={screen} />
      </div>

      {hasEnded && !opening.isBusy && (
        <Callout tone="info" text={t('terminal.ended')}>
          <Button onClick={() => open(true)}>{t('terminal.again')}</Button>
        </Callout>
      )}
      {isTouch.get() && shell && !shell.hasEnded && (
        <fieldset className="terminal-keys" aria-label={t('terminal.keys')}>
          {Object.entries(PHONE_KEYS).map(([cap, input]) => (
            <Button
              key={cap}
              look="quiet"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => emulator?.press(input)}
            >
              {cap}
            </Button>
          ))}
        </fieldset>
      )}
    </section>
  );
});
