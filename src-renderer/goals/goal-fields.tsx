import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Mode } from '../../core/view-models/types';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Field } from '../controls/field';
import { CheckField } from './check-field';
import { LIMITS, type GoalChoice } from './goal-choice';

const KINDS = ['none', 'command', 'criteria'] as const;

interface Props {
  folder: string | null;
  mode: Mode;
  choice: GoalChoice;
  /** Whether "no goal" is one of the choices. */
  isOptional?: boolean;
  onChange: (changes: Partial<GoalChoice>) => void;
}

/** A goal's check and its limits. */
export const GoalFields = observer(function GoalFields(props: Props): ReactElement {
  const { folder, mode, choice, isOptional, onChange } = props;
  const defaults = useView('checkOffer', folder ?? '').state?.defaults;
  const { kind } = choice;

  return (
    <>
      <Field label={t('goal.kind')}>
        <select
          className="input"
          value={kind}
          onChange={({ target }) => onChange({ kind: KINDS.find((each) => each === target.value) })}
        >
          {KINDS.filter((each) => isOptional || each !== 'none').map((each) => (
            <option key={each} value={each}>
              {t(`goal.kind.${each}`)}
            </option>
          ))}
        </select>
      </Field>

      {kind === 'command' && (
        <CheckField
          isRequired
          folder={folder}
          mode={mode}
          value={choice.command}
          onChange={(command) => onChange({ command })}
        />
      )}
      {kind === 'criteria' && (
        <Field label={t('goal.field.criteria')} hint={t('goal.field.criteria.hint')}>
          <textarea
            className="input goal-criteria"
            required
            rows={4}
            placeholder={t('goal.field.criteria.example')}
            value={choice.criteria}
            onChange={({ target }) => onChange({ criteria: target.value })}
          />
        </Field>
      )}

      {kind !== 'none' && (
        <div className="goal-limits">
          {LIMITS.filter((name) => kind === 'command' || name !== 'checkMinutes').map((name) => (
            <Field key={name} label={t(`goal.field.${name}`)}>
              <input
                className="input"
                type="number"
                {...(name === 'maxRounds' ? { min: 1, max: 1000 } : { min: 0.01, max: 30_000, step: 'any' })}
                placeholder={String(defaults?.[name] ?? '')}
                value={choice[name]}
                onChange={({ target }) => onChange({ [name]: target.value })}
              />
            </Field>
          ))}
        </div>
      )}
    </>
  );
});
