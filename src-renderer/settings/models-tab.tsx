import { Pencil, Plus, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ProviderEntry, Settings } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { ProviderForm } from './provider-form';

export const ModelsTab = observer(function ModelsTab({ settings }: { settings: Settings }): ReactElement {
  const [form, setForm] = useState<{ editing?: ProviderEntry }>();
  const [removing, setRemoving] = useState<string>();
  const action = useAction();

  if (form) {
    return (
      <ProviderForm
        settings={settings}
        editing={form.editing}
        submitLabel={t('action.save')}
        onClose={() => setForm(undefined)}
      />
    );
  }

  const remove = (name: string): void =>
    action.run(() => engine.call('provider.remove', { name }).then(() => setRemoving(undefined)));

  return (
    <>
      <ul className="settings-list">
        {settings.providers.length === 0 && <li className="muted">{t('settings.noProviders')}</li>}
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
              onClick={() => setForm({ editing: { ...provider } })}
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

      {removing && (
        <Callout tone="warn" text={t('settings.confirmRemove', { name: removing })}>
          <Button onClick={() => setRemoving(undefined)}>{t('action.cancel')}</Button>
          <Button onClick={() => remove(removing)}>{t('action.remove')}</Button>
        </Callout>
      )}
      {action.problem && <ProblemCard problem={action.problem} />}

      <Button icon={Plus} onClick={() => setForm({})}>
        {t('settings.addProvider')}
      </Button>

      {settings.keyFile && (
        <Callout
          tone="info"
          text={t(settings.isDesktop ? 'settings.noKeyring' : 'settings.keyFile', { path: settings.keyFile })}
        />
      )}
      <small className="muted">{t('settings.file', { path: settings.configPath })}</small>
    </>
  );
});

function keyState({ hasKey, keyVariable }: ProviderEntry): string {
  if (keyVariable) return t('setup.keyFromVariable', { name: keyVariable });
  return t(hasKey ? 'settings.keySaved' : 'settings.noKey');
}
