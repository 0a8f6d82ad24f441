import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Protocol, Settings, Site } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { language, t } from '../app/language';
import { Field } from '../controls/field';

/** Somewhere to start a provider's form from. */
export interface Starter {
  name: string;
  label: string;
  baseUrl: string;
  protocol: Protocol;
  keyPage?: string;
  /** The vendor's two platforms, where it has one for mainland China. */
  sites?: { international: Site; mainland: Site };
  urlExample?: string;
  /** For a subscription: the vendor whose tile it is under. */
  vendor?: string;
  workspaceHeader?: string;
  /** Whether its name and protocol are the user's to give. */
  isCustom?: boolean;
}

/** The presets as the environment has changed them, then what else it describes, then a blank one. */
export function startersOf({ presets, providers }: Settings): Starter[] {
  const fromEnvironment = providers.filter((provider) => provider.source === 'environment');
  const known = presets.map((preset): Starter => {
    const { id, label, baseUrl, protocol, keyPage, mainland, urlExample, plan, workspaceHeader } = preset;
    const found = providers.find((provider) => provider.name === id);
    const sites = mainland && { international: { baseUrl, keyPage }, mainland };
    const likelier = (language() === 'zh' && mainland?.baseUrl) || baseUrl;

    return {
      name: id,
      label,
      keyPage,
      sites,
      urlExample,
      vendor: plan?.vendor,
      workspaceHeader,
      baseUrl: found?.baseUrl ?? likelier,
      protocol: found?.protocol ?? protocol,
    };
  });
  const others = fromEnvironment
    .filter(({ name }) => !presets.some(({ id }) => id === name))
    .map(({ name, baseUrl, protocol }): Starter => ({
      name,
      baseUrl,
      protocol,
      label: t('setup.fromEnvironment'),
    }));

  const name = freeName({ providers }, 'custom');
  return [
    ...others,
    ...known,
    { name, label: t('setup.custom'), baseUrl: '', protocol: 'openai', isCustom: true },
  ];
}

export function freeName({ providers }: Pick<Settings, 'providers'>, wanted: string): string {
  let name = wanted;
  for (let count = 2; providers.some((provider) => provider.name === name); count++)
    name = `${wanted}-${count}`;
  return name;
}

interface Props {
  settings: Settings;
  chosen: Starter;
  onChoose: (starter: Starter) => void;
}

/** Marks the providers that are ready to use: a key in the environment, or a server running here. */
export const ProviderChoice = observer(function ProviderChoice({
  settings,
  chosen,
  onChoose,
}: Props): ReactElement {
  const [running, setRunning] = useState<string[]>([]);
  useEffect(() => {
    // Detection is only a hint, and the form works without it.
    engine.call('provider.detect', {}).then(setRunning, () => {});
  }, []);

  const noteOn = ({ name }: Starter): string | undefined => {
    if (running.includes(name)) return t('setup.running');
    return settings.providers.some((provider) => provider.name === name && provider.hasKey)
      ? t('setup.keyFound')
      : undefined;
  };

  return (
    <fieldset className="provider-choice">
      <legend>{t('setup.provider')}</legend>
      <div>
        {startersOf(settings)
          .filter(({ vendor }) => !vendor)
          .map((starter) => (
            <label key={starter.name} className="provider-tile">
              <input
                type="radio"
                name="provider"
                checked={starter.name === (chosen.vendor ?? chosen.name)}
                onChange={() => onChoose(starter)}
              />
              <span className="truncate">{starter.label}</span>
              {noteOn(starter) && <small className="tone-good">{noteOn(starter)}</small>}
            </label>
          ))}
      </div>
    </fieldset>
  );
});

/** For a vendor that also sells subscriptions, each of which has a URL of its own. */
export const BillingChoice = observer(function BillingChoice({
  settings,
  chosen,
  onChoose,
}: Props): ReactElement | null {
  const vendor = chosen.vendor ?? chosen.name;
  const starters = startersOf(settings).filter((starter) => (starter.vendor ?? starter.name) === vendor);
  if (starters.length < 2) return null;

  return (
    <Field label={t('setup.billing')}>
      <select
        className="input"
        value={chosen.name}
        onChange={(event) => onChoose(starters[event.target.selectedIndex] ?? chosen)}
      >
        {starters.map((starter) => (
          <option key={starter.name} value={starter.name}>
            {starter.vendor ? starter.label : t('setup.payAsYouGo')}
          </option>
        ))}
      </select>
    </Field>
  );
});
