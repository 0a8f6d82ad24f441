import './tasks.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { CopyButton } from '../controls/copy-button';
import { useFollow } from '../controls/use-follow';

interface Props {
  sessionId: string;
  /** A task's id, or a call as `STEP/CALL`. */
  source: string;
  /** Shown above the output, as at a prompt. */
  command?: string;
  hasEnded?: boolean;
}

/** What a command or a task is printing. */
export const LiveOutput = observer(function LiveOutput(props: Props): ReactElement {
  const { sessionId, source, command, hasEnded } = props;
  const printed = useView('output', `${sessionId}/${source}`).state?.text.trimEnd();
  const prompt = command ? `$ ${visibleText(command)}\n` : '';
  const silence = t(hasEnded ? 'tasks.noOutput' : 'tasks.noOutputYet');

  return <OutputBlock text={prompt + (printed ?? '')} note={printed === '' ? silence : undefined} />;
});

/** Stays at the end of its text, unless the reader has scrolled up. */
export function OutputBlock({ text, note }: { text: string; note?: string }): ReactElement {
  const { attach } = useFollow();

  return (
    <div className="code code-bounded output-block">
      <div className="code-head">
        <CopyButton text={text} />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard must be able to scroll it */}
      <div className="code-body" tabIndex={0} ref={attach}>
        <pre>
          {text}
          {note && <span className="muted">{note}</span>}
        </pre>
      </div>
    </div>
  );
}
