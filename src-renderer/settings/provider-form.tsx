import { Check } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, useState, type ReactElement, type ReactNode, type SyntheticEvent } from 'react';
import type { ProviderEntry, Settings, Site } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, onOwnClick } from '../controls/button';
import { Callout } from '../controls/callout';
import { Field } from '../controls/field';
import { dropDrafts, type DraftKey } from '../drafts/draft-store';
import { mayHoldKey, useDraft, useEdits } from '../drafts/use-draft';
import { EndpointFields, parseHeaders } from './endpoint-fields';
import { ModelField } from './model-field';
import { BillingChoice, ProviderChoice, freeName, startersOf, type Starter } from './provider-choice';
import { WindowAdvice } from './window-advice';

/** The workspace is sent as a header. */
const SECRETS = ['apiKey', 'headers', 'workspace'];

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
  const wanted = editing ?? (settings.model || props.onClose ? undefined : settings.providers[0]);
  const workspaceHeader = starters.find(({ baseUrl }) => baseUrl === wanted?.baseUrl)?.workspaceHeader;
  const matching =
    starters.find(({ name }) => name === wanted?.name) ??
    (wanted && { ...wanted, label: wanted.name, workspaceHeader, isCustom: true });

  const [chosenName, setChosenName] = useDraft([...draftKeyOf(editing), 'chosen'], '');
  const chosen = starters.find(({ name }) => name === chosenName) ?? matching ?? starters[0];
  const setChosen = ({ name }: Starter): void => setChosenName(name);
  if (!chosen) throw new Error('There is always a custom provider to start from');

  return (
    <div className="provider-form">
      {!editing && <ProviderChoice settings={settings} chosen={chosen} onChoose={setChosen} />}
      {!editing && <BillingChoice settings={settings} chosen={chosen} onChoose={setChosen} />}
      <ProviderFields key={chosen.name} {...props} starter={chosen} />
    </div>
  );
});

const ProviderFields = observer(function ProviderFields(props: Props & { starter: Starter }): ReactElement {
  const { settings, editing, starter } = props;
  const entry = settings.providers.find(({ name }) => name === starter.name);

  // To add a vendor that is set up already makes a second entry, such as for another account.
  const isSecond = !editing && props.onClose !== undefined && entry?.source === 'config';
  const isNew = isSecond || !entry;
  const isDefault = !isNew && settings.providers[0] === entry;

  const draftKey = [...draftKeyOf(editing), 'fields', starter.name];
  const saved = {
    name: isSecond ? freeName(settings, starter.name) : starter.name,
    baseUrl: starter.baseUrl,
    protocol: starter.protocol,
    apiKey: '',
    headers: '',
    workspace: '',
  };
  const [form, edit] = useEdits(
    draftKey,
    saved,
    ({ field, value }) => SECRETS.includes(field) || mayHoldKey(value),
  );
  const [models, setModels] = useState<string[]>();
  const savedModel = isDefault ? (settings.model ?? '') : '';
  const [model, setModel] = useDraft([...draftKey, 'model'], savedModel);
  const [carriesOver, setCarriesOver] = useState<boolean>();
  const isSaving = useRef(false);
  const action = useAction();

  const change = (changes: Partial<typeof form>): void => {
    edit(changes);
    setModels(undefined);
    if (changes.baseUrl !== undefined) setCarriesOver(undefined);
    action.clear();
  };

  const close = (): void => {
    dropDrafts(draftKeyOf(editing));
    props.onClose?.();
  };

  const { workspaceHeader } = starter;

  // The first provider must come with a model. A later one becomes the default only if the user gives it one.
  const needsModel = !settings.model || settings.providers.length === 0 || isDefault;
  const canSave = form.baseUrl.trim() !== '' && (model.trim() !== '' || !needsModel) && !action.isBusy;

  const send = (purpose: 'test' | 'save', carries = carriesOver): void =>
    action.run(async () => {
      const { workspace, ...fields } = form;
      const headers = parseHeaders(form.headers);
      if (workspaceHeader && workspace.trim()) headers[workspaceHeader] = workspace;

      const opened = { baseUrl: starter.baseUrl, protocol: starter.protocol };
      const filledIn = { ...fields, headers, opened, isNew, carriesOver: carries };
      isSaving.current = purpose === 'save';

      if (purpose === 'save') {
        await engine.call('provider.save', { ...filledIn, model: model === savedModel ? undefined : model });
        return close();
      }
      const listed = await engine.call('provider.test', filledIn);
      setModels(listed);
      if (needsModel && listed.length === 1 && !model) setModel(listed[0] ?? '');
    });

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    send('save');
  };
  const answer = (carries: boolean): void => {
    setCarriesOver(carries);
    send(isSaving.current ? 'save' : 'test', carries);
  };

  const hints = [starter.name === 'azure' && t('setup.deployment'), !needsModel && t('setup.modelOptional')];
  const modelHint = hints.filter(Boolean).join(' ');

  const isAtOrigin = URL.parse(form.baseUrl)?.origin === URL.parse(entry?.baseUrl ?? '')?.origin;
  const known = !isNew && (isAtOrigin || carriesOver) ? entry : undefined;
  const testButton = (
    <Button
      icon={models && Check}
      className={models && 'tone-good'}
      disabled={action.isBusy || !form.baseUrl.trim()}
      onClick={() => send('test')}
    >
      {t(models ? 'setup.connected' : 'setup.test')}
    </Button>
  );

  return (
    <form className="provider-form" onSubmit={submit}>
      <EndpointFields
        starter={isSecond ? { ...starter, isCustom: true } : starter}
        form={form}
        known={known}
        isNameFixed={Boolean(editing) || (!isNew && Boolean(starter.isCustom))}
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

      {workspaceHeader && (
        <Field label={t('setup.workspace')} hint={t('setup.workspaceHint')}>
          <input
            className="input"
            spellCheck={false}
            placeholder={t(
              known?.headerNames.includes(workspaceHeader)
                ? 'setup.workspaceKept'
                : 'setup.workspaceOptional',
            )}
            value={form.workspace}
            onChange={(event) => change({ workspace: event.target.value })}
          />
        </Field>
      )}

      <ModelField models={models} model={model} hint={modelHint} onChange={setModel} />
      {models?.includes(model) && <WindowAdvice form={form} model={model} />}
      {action.problem?.message.key === 'setup.moved' ? (
        <Callout tone="warn" text={say(action.problem.message)}>
          <Button onClick={onOwnClick(() => answer(false))}>{t('setup.leaveBehind')}</Button>
          <Button onClick={onOwnClick(() => answer(true))}>{t('setup.carryOver')}</Button>
        </Callout>
      ) : (
        action.problem && <Callout tone="bad" text={say(action.problem.message)} />
      )}

      <div className="form-buttons">
        {props.onClose && <Button onClick={close}>{t('action.cancel')}</Button>}
        <Button look="primary" type="submit" disabled={!canSave}>
          {props.submitLabel}
        </Button>
      </div>
    </form>
  );
});

function draftKeyOf(editing: ProviderEntry | undefined): DraftKey {
  return editing ? ['providers', 'edit', editing.name] : ['providers', 'add'];
}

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
