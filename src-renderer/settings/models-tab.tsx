import { Pencil, Plus, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ProviderEntry, Settings } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { useDraft, useDraftsOf } from '../drafts/use-draft';
import { ModelCheck } from '../model-check/model-check';
import { ProviderForm } from './provider-form';
import { ProviderRemoval } from './provider-removal';
import { WindowAdvice } from './window-advice';

export const ModelsTab = observer(function ModelsTab({ settings }: { settings: Settings }): ReactElement {
  const [form, setForm, closeForm] = useDraft<{ name?: string } | undefined>(
    ['providers', 'open'],
    undefined,
  );
  const editing = settings.providers.find(({ name }) => name === form?.name);
  const [removing, setRemoving] = useState<string>();
  const action = useAction();

  useDraftsOf(
    ['providers', 'edit'],
    settings.problem ? undefined : settings.providers.map(({ name }) => name),
  );

  if (form && form.name === editing?.name) {
    return (
      <ProviderForm
        settings={settings}
        editing={editing}
        submitLabel={t('action.save')}
        onClose={closeForm}
      />
    );
  }

  const [first] = settings.providers;
  const isBroken = settings.problem?.message.key === 'error.config';

  return (
    <>
      <ul className="settings-list">
        {settings.providers.length === 0 && (
          <li className="muted">{t(settings.problem ? 'settings.brokenConfig' : 'settings.noProviders')}</li>
        )}
        {settings.providers.map((provider, index) => (
          <li key={provider.name}>
            <div>
              <p className="settings-name">
                <span className="truncate">{provider.name}</span>
                {index === 0 && settings.model && (
                  <span className="badge truncate">{t('settings.default', { model: settings.model })}</span>
                )}
              </p>
              <small>{`${provider.baseUrl} · ${keyState(provider)}`}</small>
            </div>
            <IconButton
              icon={Pencil}
              label={t('settings.edit', { name: provider.name })}
              onClick={() => setForm({ name: provider.name })}
            />
            {provider.source === 'config' && (
              <IconButton
                icon={Trash2}
                label={t('settings.remove', { name: provider.name })}
                onClick={() => setRemoving(provider.name)}
              />
            )}
          </li>
        ))}
      </ul>

      {first && settings.model && (
        <WindowAdvice form={{ ...first, apiKey: '', headers: '' }} model={settings.model} />
      )}
      {removing && (
        <ProviderRemoval
          key={removing}
          settings={settings}
          name={removing}
          onClose={() => setRemoving(undefined)}
        />
      )}
      {action.problem && <ProblemCard problem={action.problem} />}

      <Button icon={Plus} disabled={isBroken} onClick={() => setForm({})}>
        {t('settings.addProvider')}
      </Button>

      {settings.keyFile && (
        <Callout
          tone="info"
          text={t(settings.isDesktop ? 'settings.noKeyring' : 'settings.keyFile', { path: settings.keyFile })}
        />
      )}

      <div className="field">
        <label className="routing-switch">
          <input
            type="checkbox"
            disabled={isBroken}
            checked={settings.refreshCatalog && !isBroken}
            onChange={({ target }) =>
              action.run(() => engine.call('catalog.switch', { isOn: target.checked }))
            }
          />
          {t('catalog.refresh')}
        </label>
        <small>{t('catalog.refresh.hint')}</small>
      </div>

      {settings.providers.length > 0 && <ModelCheck usual={settings.model} />}
      <small className="muted">{t('settings.file', { path: settings.configPath })}</small>
    </>
  );
});

function keyState({ hasKey, keyVariable }: ProviderEntry): string {
  if (keyVariable) return t('setup.keyFromVariable', { name: keyVariable });
  return t(hasKey ? 'settings.keySaved' : 'settings.noKey');
}
