import { Braces, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { StepRow, TimedCall } from '../../core/view-models/types';
import { formatDuration, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { CodeBlock } from '../code/code-block';
import { Button, IconButton } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { toneOf } from '../controls/status-icon';
import { ProgressHistory } from './milestones';
import { RequestDialog } from './request-dialog';
import { CallFacts, StepFacts } from './step-facts';
import type { Selection } from './timeline-row';

export const StepDetail = observer(function StepDetail(props: {
  selection: Selection;
  onClose: () => void;
}): ReactElement {
  const { selection, onClose } = props;
  const { sessionId, page } = selection;
  const view = useView('trajectory', `${sessionId}/${page}`);

  const step = view.state?.turns.flatMap(({ steps }) => steps).find((each) => each.step === selection.step);
  const call = step?.calls.find(({ id }) => id === selection.call);
  const { status, durationMs } = call ?? step ?? {};

  return (
    <section className="step-detail" aria-label={t('trajectory.detail')}>
      <header>
        <h3 className="truncate">
          {call ? call.card.tool : t('trajectory.step', { number: selection.step })}
        </h3>
        {status && <span className={toneOf(status)}>{t(`status.${status}`)}</span>}
        <span className="muted spacer">{durationMs !== undefined && formatDuration(durationMs)}</span>
        <IconButton icon={X} label={t('action.close')} onClick={onClose} />
      </header>

      {step ? (
        <Body key={`${sessionId}/${step.step}/${call?.id}`} sessionId={sessionId} step={step} call={call} />
      ) : (
        <Placeholder view={view} empty={t('trajectory.stepGone', { number: selection.step })} />
      )}
    </section>
  );
});

const Body = observer(function Body(props: {
  sessionId: string;
  step: StepRow;
  call?: TimedCall;
}): ReactElement {
  const { sessionId, step, call } = props;
  const [showsRequest, setShowsRequest] = useState(false);
  const view = useView('step', `${sessionId}/${step.step}`);
  const detail = view.state;

  const texts = (): { input?: string; output?: string } => {
    if (!detail || call) return detail?.calls[call?.id ?? ''] ?? {};

    const calls = step.calls.map(({ id, card }) => `${card.tool} ${detail.calls[id]?.input ?? ''}`);
    const parts = [detail.reasoning, detail.text, ...calls, detail.problem && say(detail.problem.message)];
    return { input: detail.input.join('\n\n'), output: parts.filter(Boolean).join('\n\n') };
  };
  const { input, output } = texts();

  return (
    <div className="step-detail-body">
      {call ? (
        <CallFacts sessionId={sessionId} step={step} call={call} detail={detail?.calls[call.id]} />
      ) : (
        <StepFacts step={step} />
      )}
      <Button icon={Braces} aria-haspopup="dialog" onClick={() => setShowsRequest(true)}>
        {t('request.show')}
      </Button>
      {showsRequest && (
        <RequestDialog id={sessionId} step={step.step} onClose={() => setShowsRequest(false)} />
      )}

      {!detail && <Placeholder view={view} />}
      {input && (
        <CodeBlock
          isBounded
          title={t(call ? 'trajectory.input' : 'trajectory.newInput')}
          code={input}
          language={call ? 'json' : ''}
        />
      )}
      {call && <ProgressHistory call={call} milestones={detail?.calls[call.id]?.milestones} />}
      {detail && (
        <CodeBlock isBounded title={t('trajectory.output')} code={output || t('trajectory.noOutput')} />
      )}
    </div>
  );
});
