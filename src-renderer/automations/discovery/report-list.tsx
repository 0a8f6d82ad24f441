import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { DiscoveryReport } from '../../../core/view-models/types';
import { t } from '../../app/language';
import { ReportCard } from './report-card';

/** What waits for review stands open. So does the latest, which says how the last run went. */
export const ReportList = observer(function ReportList({
  reports,
}: {
  reports: DiscoveryReport[];
}): ReactElement {
  const ended = reports.filter(({ status }) => status !== 'looking' && status !== 'working');
  const shown = ended.filter(({ status }, index) => status === 'ready' || index === 0);
  const earlier = ended.filter((report) => !shown.includes(report));

  return (
    <div className="discovery-reports">
      {shown.map((report) => (
        <ReportCard key={report.id} report={report} />
      ))}
      {earlier.length > 0 && (
        <details className="discovery-earlier">
          <summary>{t('discovery.earlier', { count: earlier.length })}</summary>
          {earlier.map((report) => (
            <ReportCard key={report.id} report={report} />
          ))}
        </details>
      )}
    </div>
  );
});
