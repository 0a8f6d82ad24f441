import { Box, Columns2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type SyntheticEvent } from 'react';
import type { ModelChoice, ProviderEntry } from '../../core/view-models/types';
import { t } from '../app/language';
import { useModels } from '../app/use-models';
import { settings } from '../app/use-view';
import { Button } from '../controls/button';
import { Picker, PickerOption } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';

/** A router lists hundreds of models. Typing narrows them. */
const MAX_LISTED = 50;

interface Props {
  choice: ModelChoice | null;
  /** Without it, the default is not among the choices. */
  defaultModel?: string | null;
  /** In place of the composer's button. */
  trigger?: ReactElement;
  onChoose: (choice: ModelChoice | null) => void;
  onCompare?: () => void;
}

export const ModelPicker = observer(function ModelPicker({
  choice,
  defaultModel,
  trigger,
  onChoose,
  onCompare,
}: Props): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useState('');
  const name = choice?.model ?? defaultModel ?? t('picker.chooseModel');

  const choose = (chosen: ModelChoice | null): void => {
    onChoose(chosen);
    setOpen(false);
    setTyped('');
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    event.currentTarget.parentElement?.querySelector<HTMLElement>('.option')?.click();
  };

  const button = (
    <Button id="model-picker" look="quiet" icon={Box} aria-label={t('picker.model', { name })}>
      <span className="truncate">{name}</span>
    </Button>
  );

  return (
    <Picker
      trigger={trigger ?? button}
      label={t('picker.chooseModel')}
      isOpen={isOpen}
      onOpenChange={setOpen}
    >
      <form onSubmit={submit}>
        <input
          className="input"
          aria-label={t('picker.findModel')}
          placeholder={t('picker.findModel')}
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </form>
      {!typed && defaultModel !== undefined && (
        <PickerOption
          label={t('picker.defaultModel')}
          hint={defaultModel ?? undefined}
          isChosen={!choice}
          onSelect={() => choose(null)}
        />
      )}
      {settings.state?.providers.map((provider) => (
        <ProviderModels
          key={provider.name}
          provider={provider}
          filter={typed.trim()}
          choice={choice}
          onChoose={choose}
        />
      ))}
      {!typed && onCompare && (
        <div className="picker-foot">
          <PickerOption
            icon={Columns2}
            label={t('board.begin')}
            hint={t('board.begin.hint')}
            onSelect={onCompare}
          />
        </div>
      )}
    </Picker>
  );
});

const ProviderModels = observer(function ProviderModels(
  props: Pick<Props, 'choice' | 'onChoose'> & { provider: ProviderEntry; filter: string },
): ReactElement {
  const { filter, choice, onChoose } = props;
  const { name } = props.provider;
  const list = useModels(props.provider);

  const matches = (list.state ?? []).filter((model) => model.toLowerCase().includes(filter.toLowerCase()));
  const option = (model: string, label = model): ReactElement => (
    <PickerOption
      key={model}
      label={label}
      isChosen={choice?.provider === name && choice.model === model}
      onSelect={() => onChoose({ provider: name, model })}
    />
  );

  return (
    <>
      <h3>{name}</h3>
      {matches.slice(0, MAX_LISTED).map((model) => option(model))}
      {filter && !matches.includes(filter) && option(filter, t('picker.useModel', { name: filter }))}
      {!filter && matches.length === 0 && <Placeholder view={list} empty={t('setup.noModels')} />}
    </>
  );
});
