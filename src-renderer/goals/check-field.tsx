import './goals.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Mode } from '../../core/view-models/types';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Field } from '../controls/field';

interface Props {
  folder: string | null;
  /** In `bypass`, no command runs in the sandbox. */
  mode?: Mode;
  value: string;
  isRequired?: boolean;
  onChange: (command: string) => void;
}

/** Asks for a check's command, offers the project's own, and says what giving one approves. */
export const CheckField = observer(function CheckField(props: Props): ReactElement {
  const { folder, mode, value, isRequired, onChange } = props;
  const offer = useView('checkOffer', folder ?? '').state;
  const suggestion = offer?.suggestion;

  const hint =
    offer?.hasSandbox && mode !== 'bypass' ? (
      t('goal.field.sandboxed')
    ) : (
      <span className="tone-warn">{t('goal.field.unconfined')}</span>
    );
  const action = suggestion && value.trim() === '' && (
    <Button onClick={() => onChange(suggestion)}>{t('goal.field.suggest', { command: suggestion })}</Button>
  );

  return (
    <Field label={t('goal.field.command')} hint={offer && hint} action={action}>
      <input
        className="input mono"
        required={isRequired}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
});
