import './model-check.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ModelChoice, Report } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { language, t } from '../app/language';
import { useAction } from '../app/use-action';
import { ReportSections } from '../composer/report-dialog';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { ModelInput } from '../settings/model-rows';

export const ModelCheck = observer(function ModelCheck({ usual }: { usual?: string }): ReactElement {
  const [choice, setChoice] = useState<ModelChoice>();
  const [report, setReport] = useState<Report>();
  const { run, isBusy, problem } = useAction();

  const check = (): void => {
    setReport(undefined);
    run(async () => setReport(await engine.call('model.check', { ...choice, language: language() })));
  };

  return (
    <section className="model-check" aria-label={t('modelCheck.heading')}>
      <h4>{t('modelCheck.heading')}</h4>
      <small className="muted">{t('modelCheck.hint')}</small>
      <div className="model-row">
        <ModelInput label={t('modelCheck.model')} placeholder={usual} choice={choice} onChange={setChoice} />
        <Button disabled={isBusy} onClick={check}>
          {t(isBusy ? 'modelCheck.running' : 'modelCheck.run')}
        </Button>
      </div>
      {problem && <ProblemCard problem={problem} />}
      <div aria-live="polite">
        {report && (
          <div className="report" ref={reveal}>
            <small>{report.title}</small>
            <ReportSections report={report} />
          </div>
        )}
      </div>
    </section>
  );
});

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
