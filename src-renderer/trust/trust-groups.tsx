import './trust.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { TrustGroup } from '../../core/view-models/types';
import { formatNumber, t } from '../app/language';

/** A folder's own settings, whole. The engine has made their text safe to show. */
export const TrustGroups = observer(function TrustGroups({ groups }: { groups: TrustGroup[] }): ReactElement {
  return (
    <>
      {groups.map(({ kind, entries }) => (
        <section key={kind} className="trust-group">
          <h3>
            {t(`trust.kind.${kind}`)}
            <span className="badge">{formatNumber(entries.length)}</span>
          </h3>
          <ul aria-label={t(`trust.kind.${kind}`)}>
            {entries.map(({ name, lines, source }, index) => (
              <li key={index}>
                <small>{source}</small>
                {name && <strong>{name}</strong>}
                {lines.map((line, row) => (
                  <code key={row}>{line}</code>
                ))}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
});
