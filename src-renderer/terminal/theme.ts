import type { ITerminalOptions, ITheme } from '@xterm/xterm';

// prettier-ignore
const LIGHT: ITheme = {
  black: '#1d1d20', red: '#bf2f2a', green: '#1a7745', yellow: '#8f5a00', blue: '#4557d6', magenta: '#9333b8', cyan: '#0e7180', white: '#d3d3d1',
  brightBlack: '#63636b', brightRed: '#d1372f', brightGreen: '#1c844c', brightYellow: '#9c6500', brightBlue: '#5163e0', brightMagenta: '#a23ec9', brightCyan: '#0f7d8e', brightWhite: '#f5f5f4',
  selectionBackground: '#ccd3fa',
};

// prettier-ignore
const DARK: ITheme = {
  black: '#2c2c30', red: '#f58a84', green: '#5ecb8c', yellow: '#e6b659', blue: '#94a2ff', magenta: '#d49bf0', cyan: '#62c9d6', white: '#d4d4d9',
  brightBlack: '#8b8b95', brightRed: '#ffa7a2', brightGreen: '#84e0a9', brightYellow: '#f3cf85', brightBlue: '#b3bdff', brightMagenta: '#e3b8f8', brightCyan: '#8cdde7', brightWhite: '#ffffff',
  selectionBackground: '#39406e',
};

export function isDark(): boolean {
  return document.documentElement.dataset.theme === 'dark';
}

/** The window's colours and type as they are now. */
export function looksIn(element: HTMLElement): ITerminalOptions {
  const style = getComputedStyle(element);
  const [background, foreground] = ['--surface', '--text'].map((name) => style.getPropertyValue(name).trim());

  return {
    theme: {
      ...(isDark() ? DARK : LIGHT),
      background,
      foreground,
      cursor: foreground,
      cursorAccent: background,
    },
    fontFamily: style.fontFamily,
    fontSize: Number.parseFloat(style.fontSize),
  };
}
