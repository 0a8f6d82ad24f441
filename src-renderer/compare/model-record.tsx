import './model-record.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ModelStats } from '../../core/view-models/types';
import { formatCost, t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';

/** The page of Settings that shows how each model has done in the user's own comparisons. */
export const ModelRecord = observer(function ModelRecord(): ReactElement {
  const view = useView('compareStats', '');
  if (!view.state?.models.length) return <Placeholder view={view} empty={t('record.empty')} />;

  const { comparisons, models } = view.state;
  return (
    <>
      <p className="muted">{t('record.about', { count: comparisons })}</p>
      <table className="model-record">
        <thead>
          <tr>
            {(['model', 'passes', 'picks', 'cost'] as const).map((column) => (
              <th key={column} scope="col">
                {t(`record.${column}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{models.map(row)}</tbody>
      </table>
      <small className="muted">{t('record.terms')}</small>
    </>
  );
});

function row(stats: ModelStats): ReactElement {
  const { provider, model, attempts, checked, passes, picks, finished, costPerFinished } = stats;
  return (
    <tr key={`${provider}/${model}`}>
      <th scope="row">
        {model}
        <small className="muted">{provider}</small>
      </th>
      <td>{checked > 0 ? t('record.outOf', { part: passes, whole: checked }) : t('record.noCheck')}</td>
      <td>{t('record.outOf', { part: picks, whole: attempts })}</td>
      <td>{finished > 0 ? formatCost(costPerFinished ?? undefined) : t('record.noneFinished')}</td>
    </tr>
  );
}
