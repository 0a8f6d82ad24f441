import './user-command.css';
import { Square, SquareTerminal } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { StatusIcon } from '../controls/status-icon';
import { OutputBlock } from '../tasks/live-output';
import { enterTerminal } from './terminal-state';

/** A shell's exit code for Ctrl+C. */
const INTERRUPTED = 130;

interface Ran {
  command: string;
  output: string;
}

/** A `!command` that has ended. */
export const UserCommand = observer(function UserCommand(props: Ran & { exitCode?: number }): ReactElement {
  const { command, output, exitCode: code } = props;
  const status = code === 0 ? 'ok' : 'error';

  return (
    <Card command={command} output={output}>
      <StatusIcon status={code === undefined || code === INTERRUPTED ? 'stopped' : status} />
      <span>{code === undefined ? t('status.stopped') : t('evidence.exit', { code })}</span>
    </Card>
  );
});

/** The one that still runs, at the end of the chat. */
export const RunningCommand = observer(function RunningCommand({ id }: { id: string }): ReactElement | null {
  const run = useView('terminal', id).state?.run;
  if (!run) return null;

  const interrupt = (): void => attempt(engine.call('terminal.type', { id, input: '\x03' }));
  return (
    <Card command={run.command} output={run.output}>
      <StatusIcon status="running" />
      <IconButton icon={SquareTerminal} label={t('terminal.show')} onClick={enterTerminal} />
      <IconButton
        icon={Square}
        className="user-command-stop"
        label={t('terminal.interrupt')}
        onClick={interrupt}
      />
    </Card>
  );
});

const Card = observer(function Card({
  command,
  output,
  children,
}: Ran & { children: ReactNode }): ReactElement {
  return (
    <figure className="user-command">
      <figcaption>
        <span>{t('terminal.youRan')}</span>
        <code>{visibleText(command)}</code>
        {children}
      </figcaption>
      {output && <OutputBlock text={output} />}
    </figure>
  );
});
