import './import.css';
import { Import } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { FoundAgent } from '../../core/view-models/types';
import { AGENT_NAMES } from '../../resources/translations/import';
import { updateUi } from '../app/client-state';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';

/** On the first screen, and only once something has been found. If the search fails, Settings says why. */
export const ImportOffer = observer(function ImportOffer(): ReactElement | null {
  const { agents = [] } = useView('importSurvey', '').state ?? {};
  const sum = (countOf: (found: FoundAgent) => number): number =>
    agents.reduce((total, found) => total + countOf(found), 0);

  const counts = {
    sessions: sum(({ sessions }) => sessions.new + sessions.changed),
    providers: sum(({ providers }) => providers.filter(({ isNew }) => isNew).length),
    works: sum(({ works }) => works.flatMap(({ names }) => names).length),
  };
  const lost = sum((found) => found.lost.length);
  const facts = [
    ...(['sessions', 'providers', 'works'] as const).flatMap((what) =>
      counts[what] > 0 ? t(`import.offer.${what}`, { count: counts[what] }) : [],
    ),
    ...(lost > 0
      ? [t(counts.works > 0 ? 'import.offer.lost' : 'import.offer.onlyLost', { count: lost })]
      : []),
  ];
  if (facts.length === 0) return null;

  return (
    <aside className="import-offer" aria-label={t('settings.import')}>
      <Button icon={Import} onClick={() => updateUi({ settingsTab: 'import' })}>
        {t('import.offer.review')}
      </Button>
      <p>
        {t('import.offer', { agent: agents.map(({ agent }) => AGENT_NAMES[agent]).join(t('import.and')) })}
        <small className="muted">{facts.join(' · ')}</small>
      </p>
    </aside>
  );
});
