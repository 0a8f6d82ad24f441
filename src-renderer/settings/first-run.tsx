import './first-run.css';
import './settings.css';
import { Compass } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Settings } from '../../core/view-models/types';
import logo from '../../resources/icons/icon.svg';
import { attempt, startTour } from '../app/actions';
import { t } from '../app/language';
import { Header } from '../chat/header';
import { Button } from '../controls/button';
import { ImportOffer } from '../import/import-offer';
import { LanguageSelect } from './appearance-tab';
import { ProviderForm } from './provider-form';

export const FirstRun = observer(function FirstRun(props: {
  settings: Settings;
  hasSidebar: boolean;
}): ReactElement {
  const { settings, hasSidebar } = props;

  return (
    <>
      {hasSidebar && <Header title={t('setup.header')} />}
      <div className="first-run">
        <div className="first-run-column">
          <header>
            <img src={logo} alt="" width={48} height={48} />
            <div>
              <h2>{t('setup.title')}</h2>
              <p className="muted">{t('setup.subtitle')}</p>
            </div>
          </header>

          <ProviderForm settings={settings} submitLabel={t('setup.start')} />

          <footer>
            <Button icon={Compass} onClick={startTour}>
              {t('tour.take')}
            </Button>
            <p className="muted spacer">{t('tour.pitch')}</p>
            <LanguageSelect
              run={(work) => attempt(work())}
              preferences={settings.preferences}
              aria-label={t('settings.language')}
            />
          </footer>
          <ImportOffer />
        </div>
      </div>
    </>
  );
});
