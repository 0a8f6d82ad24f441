import { Check, ChevronDown, ChevronUp, CircleAlert, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { withPageData } from '../../resources/translations/page-data';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { nameOf, type Page } from './page';

/** The first errors are usually the cause of the rest. */
const MAX_SENT = 20;

const ICONS = { log: undefined, warn: TriangleAlert, error: CircleAlert };

export const ConsoleDrawer = observer(function ConsoleDrawer({ page }: { page: Page }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [sent, setSent] = useState<string>();
  const action = useAction();

  const { lines = [], errors = [] } = page.console ?? {};
  const report = errors.slice(0, MAX_SENT).map(({ text }) => text);
  const isSent = sent === report.join('\n');
  const Chevron = isOpen ? ChevronDown : ChevronUp;

  const send = async (): Promise<void> => {
    const words = t('preview.errorsOpening', { page: nameOf(page.address), count: report.length });
    await engine.call('session.message', {
      id: page.id,
      text: withPageData(words, [`Page: ${page.location}`, ...report]),
    });
    setSent(report.join('\n'));
  };

  return (
    <section className="preview-console" aria-label={t('preview.console')}>
      <header>
        <Button look="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Chevron />
          {t('preview.console')}
          {errors.length > 0 && (
            <span className="tone-bad">
              <CircleAlert /> {t('preview.errors', { count: errors.length })}
            </span>
          )}
        </Button>
        {errors.length > 0 && (
          <Button
            look="quiet"
            icon={isSent ? Check : undefined}
            className={isSent ? '' : 'preview-send'}
            disabled={action.isBusy || isSent}
            onClick={() => action.run(send)}
          >
            {t(isSent ? 'preview.errorsSent' : 'preview.sendErrors')}
          </Button>
        )}
      </header>
      {action.problem && <ProblemCard problem={action.problem} />}
      {isOpen && lines.length === 0 && <p className="placeholder">{t('preview.quietConsole')}</p>}
      {isOpen && lines.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        <ol tabIndex={0}>
          {lines.map(({ level, text, count }, index) => {
            const Icon = ICONS[level];
            return (
              <li key={index} data-level={level}>
                {Icon && <Icon />}
                <pre>{visibleText(text)}</pre>
                {count > 1 && <span className="badge">{count}</span>}
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
});
