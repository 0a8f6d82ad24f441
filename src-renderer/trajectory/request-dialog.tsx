import '../palette/palette.css';
import { Check, Copy, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { engine } from '../app/connection';
import { formatNumber, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Scrollable } from '../code/code-block';
import { Button, IconButton } from '../controls/button';
import { copyText } from '../controls/copy-text';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { spendTip } from '../tips/spend-tip';

/** The body of a step's request. It is shown indented, and copied as it was sent. */
export const RequestDialog = observer(function RequestDialog(props: {
  id: string;
  step: number;
  onClose: () => void;
}): ReactElement {
  const { id, step, onClose } = props;
  const view = useView('request', `${id}/${step}`);
  const { run, isBusy, problem } = useAction();
  const [isCopied, setCopied] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);

  useEffect(() => {
    dialog.current?.showModal();
    spendTip('request');
  }, []);

  const copy = async (): Promise<void> => {
    await copyText(await engine.call('step.request', { id, step }));
    setCopied(true);
  };
  const request = view.state;
  const title = t('request.title', { number: step });

  return (
    <dialog ref={dialog} className="sheet sent-request" aria-label={title} onClose={onClose}>
      <header>
        <h2 className="truncate spacer">{title}</h2>
        {request && (
          <Button icon={isCopied ? Check : Copy} aria-busy={isBusy} onClick={() => run(copy)}>
            {t(isCopied ? 'action.copied' : 'action.copy')}
          </Button>
        )}
        <IconButton icon={X} label={t('action.close')} onClick={() => dialog.current?.close()} />
      </header>

      {problem && <ProblemCard problem={problem} />}
      {request?.match === 'differs' && <Callout tone="warn" text={t('request.differs')} />}
      {request ? (
        <>
          <Scrollable>
            <pre>{request.text}</pre>
          </Scrollable>
          <footer>
            {[
              t('request.bytes', { count: formatNumber(request.bytes) }),
              request.match !== 'differs' && t(`request.${request.match}`),
              t(request.isCut ? 'request.cut' : 'request.shortened'),
            ]
              .filter(Boolean)
              .join(' · ')}
          </footer>
        </>
      ) : (
        <Placeholder view={view} />
      )}
    </dialog>
  );
});
