import './compare-setup.css';
import { Columns2, Plus, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, useState, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import type { Mode, ModelChoice } from '../../core/view-models/types';
import { focusComposer } from '../app/actions';
import { t } from '../app/language';
import { ModelPicker } from '../composer/model-picker';
import { Button, IconButton } from '../controls/button';
import { CheckField } from '../goals/check-field';
import { setCompareDraft, type CompareDraft } from './compare-draft';

const [FEWEST, MOST] = [2, 4];

interface Props {
  sessionId: string | null;
  folder: string | null;
  mode: Mode;
  draft: CompareDraft;
}

/** At the top of the composer: the models that the next message goes to, and the check of their work. */
export const CompareSetup = observer(function CompareSetup({
  sessionId,
  folder,
  mode,
  draft,
}: Props): ReactElement {
  const { models } = draft;
  const section = useRef<HTMLElement>(null);
  const [isCheckShown, showCheck] = useState(false);
  const hasCheck = isCheckShown || draft.check !== '';

  const addCheck = (): void => {
    flushSync(() => showCheck(true));
    section.current?.querySelector('input')?.focus();
  };
  const setModels = (changed: ModelChoice[]): void =>
    setCompareDraft(sessionId, { ...draft, models: changed });

  return (
    <section ref={section} className="compare-setup" aria-label={t('board.setUp')}>
      <header>
        <Columns2 />
        <h3>{t('board.setUp')}</h3>
        <span className="muted">{t(folder ? 'board.aboutTask' : 'board.aboutChat')}</span>
        <IconButton
          icon={X}
          label={t('board.cancel')}
          onClick={() => {
            setCompareDraft(sessionId, undefined);
            focusComposer();
          }}
        />
      </header>

      <ul>
        {models.map((choice, index) => (
          <li key={index} className="compare-model">
            <ModelPicker
              choice={choice}
              trigger={
                <Button
                  look="quiet"
                  title={choice.model}
                  aria-label={t('board.slot', { number: index + 1, model: choice.model })}
                >
                  <span className="attempt-number" data-number={index + 1} />
                  <span className="truncate">{choice.model}</span>
                </Button>
              }
              onChoose={(chosen) => chosen && setModels(models.with(index, chosen))}
            />
            {models.length > FEWEST && (
              <IconButton
                icon={X}
                label={t('board.removeSlot', { number: index + 1 })}
                onClick={() => {
                  setModels(models.filter((_, other) => other !== index));
                  focusComposer();
                }}
              />
            )}
          </li>
        ))}
        {models.length < MOST && (
          <li>
            <ModelPicker
              choice={null}
              trigger={
                <Button look="quiet" icon={Plus}>
                  {t('board.addSlot')}
                </Button>
              }
              onChoose={(chosen) => chosen && setModels([...models, chosen])}
            />
          </li>
        )}
        {folder && !hasCheck && (
          <li>
            <Button look="quiet" icon={Plus} title={t('board.checkHint')} onClick={addCheck}>
              {t('board.addCheck')}
            </Button>
          </li>
        )}
      </ul>

      {folder && hasCheck && (
        <CheckField
          folder={folder}
          mode={mode}
          value={draft.check}
          onChange={(check) => {
            showCheck(true);
            setCompareDraft(sessionId, { ...draft, check });
          }}
        />
      )}
    </section>
  );
});
