import './report.css';
import { Check, CircleAlert, Minus, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Report } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { Modal } from '../controls/modal';
import { shownReport, showReport } from './slash-commands';

const MARKS = { good: Check, warn: TriangleAlert, bad: CircleAlert, quiet: Minus };

/** What a command such as `/status` has to say. */
export const ReportDialog = observer(function ReportDialog(): ReactElement | null {
  const report = shownReport.get();
  if (!report) return null;

  return (
    <Modal title={report.title} className="report" onClose={() => showReport(null)}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <section tabIndex={0} aria-label={t('report.text')}>
        <ReportSections report={report} />
      </section>
    </Modal>
  );
});

export function ReportSections({ report }: { report: Report }): ReactElement[] {
  return report.sections.map(({ heading, rows }) => (
    <div key={heading ?? ''}>
      {heading && <h3>{heading}</h3>}
      <ul>{rows.map(row)}</ul>
    </div>
  ));
}

function row(
  { name, value, notes = [], tone }: Report['sections'][number]['rows'][number],
  index: number,
): ReactElement {
  const Mark = tone && MARKS[tone];
  const hasMore = value !== undefined || notes.length > 0;

  return (
    <li key={index}>
      <span className={hasMore ? 'report-name' : 'report-name is-alone'}>
        {Mark && <Mark className={tone === 'quiet' ? 'muted' : `tone-${tone}`} />}
        {visibleText(name)}
      </span>
      {hasMore && (
        <div>
          {visibleText(value ?? '')}
          {notes.length > 0 && <small>{visibleText(notes.join('\n'))}</small>}
        </div>
      )}
    </li>
  );
}
