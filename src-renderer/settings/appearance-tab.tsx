import { observer } from 'mobx-react-lite';
import type { ComponentProps, ReactElement } from 'react';
import type { Preferences, Settings } from '../../core/view-models/types';
import { TEXT_SIZES } from '../app/appearance';
import { host } from '../app/connection';
import { t } from '../app/language';
import { useAction, type Action } from '../app/use-action';
import { ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';

const THEMES: Preferences['theme'][] = ['system', 'light', 'dark'];

export const AppearanceTab = observer(function AppearanceTab({
  settings,
}: {
  settings: Settings;
}): ReactElement {
  const { preferences } = settings;
  const { run, problem } = useAction();
  const setTheme = (theme: Preferences['theme']): void => run(() => host.call('preferences.set', { theme }));

  return (
    <>
      {problem && <ProblemCard problem={problem} />}
      <Field label={t('settings.theme')}>
        <select
          className="input"
          value={preferences.theme}
          onChange={({ target }) => setTheme(target.value as Preferences['theme'])}
        >
          {THEMES.map((theme) => (
            <option key={theme} value={theme}>
              {t(`settings.${theme}`)}
            </option>
          ))}
        </select>
      </Field>
      <Field label={t('settings.language')}>
        <LanguageSelect preferences={preferences} run={run} />
      </Field>
      <Field label={t('settings.textSize')}>
        <select
          className="input"
          value={preferences.textSize}
          onChange={({ target }) =>
            run(() => host.call('preferences.set', { textSize: Number(target.value) }))
          }
        >
          {[...new Set([...TEXT_SIZES, preferences.textSize])].map((size) => (
            <option key={size} value={size}>
              {size}%
            </option>
          ))}
        </select>
      </Field>
      <label className="routing-switch">
        <input
          type="checkbox"
          checked={preferences.showsTips}
          onChange={({ target }) => run(() => host.call('preferences.set', { showsTips: target.checked }))}
        />
        {t('settings.tips')}
      </label>
    </>
  );
});

/** Each language is named in itself, so that someone who cannot read the other can find their own. */
export const LanguageSelect = observer(function LanguageSelect({
  preferences,
  run,
  ...rest
}: ComponentProps<'select'> & { preferences: Preferences; run: Action['run'] }): ReactElement {
  const setLanguage = (language: Preferences['language']): void =>
    run(() => host.call('preferences.set', { language }));

  return (
    <select
      className="input"
      value={preferences.language}
      onChange={({ target }) => setLanguage(target.value as Preferences['language'])}
      {...rest}
    >
      <option value="system">{t('settings.systemLanguage')}</option>
      <option value="en">English</option>
      <option value="zh">简体中文</option>
    </select>
  );
});
