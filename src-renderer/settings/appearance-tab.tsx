import { observer } from 'mobx-react-lite';
import type { ComponentProps, ReactElement } from 'react';
import type { Preferences, Settings } from '../../core/view-models/types';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { Field } from '../controls/field';

const THEMES: Preferences['theme'][] = ['system', 'light', 'dark'];

export const AppearanceTab = observer(function AppearanceTab({
  settings,
}: {
  settings: Settings;
}): ReactElement {
  const { preferences } = settings;
  const setTheme = (theme: Preferences['theme']): void => attempt(engine.call('preferences.set', { theme }));

  return (
    <>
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
        <LanguageSelect preferences={preferences} />
      </Field>
    </>
  );
});

/** Each language is named in itself, so that someone who cannot read the other can find their own. */
export const LanguageSelect = observer(function LanguageSelect({
  preferences,
  ...rest
}: ComponentProps<'select'> & { preferences: Preferences }): ReactElement {
  const setLanguage = (language: Preferences['language']): void =>
    attempt(engine.call('preferences.set', { language }));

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
