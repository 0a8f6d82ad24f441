import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { SessionFrame, Spend } from '../../core/view-models/types';
import { spendText } from '../../resources/translations/cost-text';
import { formatCost, formatNumber, t } from '../app/language';
import { Button } from '../controls/button';
import { Picker } from '../controls/menu';

const COUNTS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;

/** What the session has cost, which opens to its usage by model. */
export const CostMeter = observer(function CostMeter({
  session,
}: {
  session: SessionFrame;
}): ReactElement | null {
  const [isOpen, setOpen] = useState(false);
  const { spend, spendByModel, saved } = session;
  if (spend.requests === 0) return null;

  const isUnknown = spend.unpriced === spend.requests;
  const trigger = (
    <Button
      look="quiet"
      className={isUnknown ? 'cost is-unknown' : 'cost'}
      aria-label={t('cost.button', { cost: costOf(spend) })}
    >
      {isUnknown ? t('cost.none') : costOf(spend)}
    </Button>
  );

  return (
    <Picker trigger={trigger} label={t('cost.title')} align="end" isOpen={isOpen} onOpenChange={setOpen}>
      <table className="spend">
        <thead>
          <tr>
            {(['model', ...COUNTS, 'title'] as const).map((column) => (
              <th key={column} scope="col">
                {t(`cost.${column}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{spendByModel.map((entry) => row(`${entry.model} · ${entry.provider}`, entry))}</tbody>
        {spendByModel.length > 1 && <tfoot>{row(t('cost.total'), spend)}</tfoot>}
      </table>

      {saved !== null && (
        <p className="placeholder">
          {t(saved < 0 ? 'cost.overspent' : 'cost.saved', { amount: formatCost(Math.abs(saved)) })}
        </p>
      )}
      {spend.unpriced > 0 && <p className="placeholder">{t('cost.unpriced')}</p>}
      {spend.usage.isEstimate && <p className="placeholder">{t('cost.estimated')}</p>}
    </Picker>
  );
});

function row(name: string, spend: Spend): ReactElement {
  return (
    <tr key={name}>
      <th scope="row">{name}</th>
      {COUNTS.map((kind) => (
        <td key={kind}>{formatNumber(spend.usage[kind])}</td>
      ))}
      <td>{costOf(spend)}</td>
    </tr>
  );
}

function costOf(spend: Spend): string {
  return spendText(spend) ?? t('cost.unknown');
}
