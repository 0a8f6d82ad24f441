import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { t } from '../../../app/language';
import { isKey } from '../../../controls/field';
import { NAME } from '../graph/graph';

interface Props {
  id?: string;
  label: string;
  name: string;
  taken: string[];
  onRename: (name: string) => void;
}

/** A name is taken on Enter or on leaving, since what is typed on the way to it may be none. */
export const NameInput = observer(function NameInput({
  id,
  label,
  name,
  taken,
  onRename,
}: Props): ReactElement {
  const [typed, setTyped] = useState<string>();
  const wanted = typed?.trim() ?? name;
  const isTaken = wanted !== name && taken.includes(wanted);
  const isValid = NAME.test(wanted) && !isTaken;

  const finish = (): void => {
    if (isValid && wanted !== name) onRename(wanted);
    setTyped(undefined);
  };

  return (
    <div className="flow-name">
      <input
        id={id}
        className="input mono"
        aria-label={label}
        aria-invalid={!isValid}
        spellCheck={false}
        value={typed ?? name}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={finish}
        onKeyDown={(event) => {
          if (isKey(event, 'Enter') && isValid) finish();
          if (isKey(event, 'Escape')) setTyped(undefined);
        }}
      />
      {!isValid && (
        <small className="tone-bad" role="alert">
          {t(isTaken ? 'editor.nameTaken' : 'editor.badName')}
        </small>
      )}
    </div>
  );
});
