import { Check } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement, type ReactNode, type SyntheticEvent } from 'react';
import type { ProviderEntry, Settings, Site } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Field } from '../controls/field';
import { EndpointFields, parseHeaders } from './endpoint-fields';
import { ModelField } from './model-field';
import { ProviderChoice, startersOf, type Starter } from './provider-choice';

interface Props {
  settings: Settings;
  /** The provider to edit. Without one, the form starts by asking which. */
  editing?: ProviderEntry;
  submitLabel: string;
  onClose?: () => void;
}

/** Choose a provider, paste a key, test it, pick a model. For the first run and for settings alike. */
export const ProviderForm = observer(function ProviderForm(props: Props): ReactElement {
  const { settings, editing } = props;
  const starters = startersOf(settings);
  const wanted = editing ?? (settings.model ? undefined : settings.providers[0]);
  const matching =
    starters.find(({ name }) => name === wanted?.name) ??
    (wanted && { ...wanted, label: wanted.name, isCustom: true });

  const [chosen, setChosen] = useState(matching ?? starters[0]);
  if (!chosen) throw new Error('There is always a custom provider to start from');

  return (
    <div className="provider-form">
      {!editing && <ProviderChoice settings={settings} chosen={chosen} onChoose={setChosen} />}
      <ProviderFields key={chosen.name} {...props} starter={chosen} />
    </div>
  );
});

const ProviderFields = observer(function ProviderFields(props: Props & { starter: Starter }): ReactElement {
  const { settings, editing, starter, onClose } = props;
  const isDefault = settings.providers[0]?.name === starter.name;

  const [form, setForm] = useState({
    name: starter.name,
    baseUrl: starter.baseUrl,
    protocol: starter.protocol,
    apiKey: '',
    headers: '',
  });
  const [models, setModels] = useState<string[]>();
  const [model, setModel] = useState(isDefault ? (settings.model ?? '') : '');
  const action = useAction();

  const change = (changes: Partial<typeof form>): void => {
    setForm({ ...form, ...changes });
    setModels(undefined);
    action.clear();
  };

  const test = (): void =>
    action.run(async () => {
      const listed = await engine.call('provider.test', { ...form, headers: parseHeaders(form.headers) });
      setModels(listed);
      if (listed.length === 1 && !model) setModel(listed[0] ?? '');
    });

  // The first provider must come with a model. A later one becomes the default only if it is given one.
  const needsModel = !settings.model || settings.providers.length === 0 || isDefault;
  const canSave = form.baseUrl.trim() !== '' && (model.trim() !== '' || !needsModel) && !action.isBusy;

  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    action.run(async () =>
      engine.call('provider.save', { ...form, headers: parseHeaders(form.headers), model }).then(onClose),
    );
  };

  const hints = [starter.name === 'azure' && t('setup.deployment'), !needsModel && t('setup.modelOptional')];
  const modelHint = hints.filter(Boolean).join(' ');

  const known = settings.providers.find(({ name }) => name === form.name);
  const testButton = (
    <Button
      icon={models && Check}
      className={models && 'tone-good'}
      disabled={action.isBusy || !form.baseUrl.trim()}
      onClick={test}
    >
      {t(models ? 'setup.connected' : 'setup.test')}
    </Button>
  );

  return (
    <form className="provider-form" onSubmit={save}>
      <EndpointFields
        starter={starter}
        form={form}
        known={known}
        isNameFixed={Boolean(editing)}
        onChange={change}
      />

      <Field
        label={t('setup.key')}
        hint={keyHint(
          settings,
          form.baseUrl === starter.sites?.mainland.baseUrl ? starter.sites.mainland : starter,
        )}
        action={testButton}
      >
        <input
          className="input"
          type="password"
          autoComplete="off"
          placeholder={keyPlaceholder(known, starter)}
          value={form.apiKey}
          onChange={(event) => change({ apiKey: event.target.value })}
        />
      </Field>

      <ModelField models={models} model={model} hint={modelHint} onChange={setModel} />
      {action.problem && <Callout tone="bad" text={say(action.problem.message)} />}

      <div className="form-buttons">
        {onClose && <Button onClick={onClose}>{t('action.cancel')}</Button>}
        <Button look="primary" type="submit" disabled={!canSave}>
          {props.submitLabel}
        </Button>
      </div>
    </form>
  );
});

function keyPlaceholder(known: ProviderEntry | undefined, starter: Starter): string {
  if (known?.keyVariable) return t('setup.keyFromVariable', { name: known.keyVariable });
  if (known?.hasKey) return t('setup.keyKept');
  return t(starter.keyPage ? 'setup.keyPaste' : 'setup.keyOptional');
}

function keyHint({ keyFile }: Settings, { keyPage }: Site): ReactNode {
  return (
    <>
      {keyPage && (
        <a href={keyPage} target="_blank" rel="noreferrer">
          {t('setup.getKey')}
        </a>
      )}
      {keyPage && ' · '}
      {t(keyFile ? 'setup.keyInFile' : 'setup.keyInKeyring')}
    </>
  );
}
