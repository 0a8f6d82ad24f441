import { autorun, observable, runInAction, type IObservableValue } from 'mobx';
import { language } from './language';
import { preferences } from './use-view';

/** Under this width the side panels cover the chat instead of standing beside it. */
export const isNarrow = mediaQuery('(max-width: 820px)');

/** On a touch screen the focus brings up a keyboard, which covers half of the page. */
export const isTouch = mediaQuery('(pointer: coarse)');

/** In percent. */
export const TEXT_SIZES = [90, 100, 110, 120, 135];

const isSystemDark = mediaQuery('(prefers-color-scheme: dark)');

export function isDark(): boolean {
  const chosen = preferences()?.theme ?? 'system';
  return chosen === 'system' ? isSystemDark.get() : chosen === 'dark';
}

export function applyAppearance(): void {
  autorun(() => {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    document.documentElement.lang = language() === 'zh' ? 'zh-CN' : 'en';

    const { textSize = 100 } = preferences() ?? {};
    document.documentElement.style.setProperty('--text-scale', String(textSize / 100));
  });
}

function mediaQuery(query: string): IObservableValue<boolean> {
  const list = matchMedia(query);
  const matches = observable.box(list.matches);
  list.addEventListener('change', () => runInAction(() => matches.set(list.matches)));
  return matches;
}
