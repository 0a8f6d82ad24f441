import './tasks.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { useFollow } from '../controls/use-follow';

interface Props {
  sessionId: string;
  /** A task's id, or a call as `STEP/CALL`. */
  source: string;
  /** Shown above the output, as at a prompt. */
  command?: string;
  hasEnded?: boolean;
}

/** The end of a command's output, which follows it unless the reader has scrolled up. */
export const LiveOutput = observer(function LiveOutput(props: Props): ReactElement {
  const { sessionId, source, command, hasEnded } = props;
  const text = useView('output', `${sessionId}/${source}`).state?.text.trimEnd();
  const { attach } = useFollow();

  return (
    <div className="code code-bounded live-output">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard must be able to scroll it */}
      <div className="code-body" tabIndex={0} ref={attach}>
        <pre>
          {command && `$ ${visibleText(command)}\n`}
          {text === '' ? (
            <span className="muted">{t(hasEnded ? 'tasks.noOutput' : 'tasks.noOutputYet')}</span>
          ) : (
            text
          )}
        </pre>
      </div>
    </div>
  );
});
