import { createHighlighterCore, type LanguageInput, type ThemedToken } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';

/** Each grammar is a file of its own, loaded on first use. The names after the first are its aliases and file endings. */
const GRAMMARS: [names: string, load: LanguageInput][] = [
  ['shellscript bash sh zsh shell console', () => import('@shikijs/langs/shellscript')],
  ['c h', () => import('@shikijs/langs/c')],
  ['cpp c++ cc hpp', () => import('@shikijs/langs/cpp')],
  ['csharp cs c#', () => import('@shikijs/langs/csharp')],
  ['css', () => import('@shikijs/langs/css')],
  ['diff patch', () => import('@shikijs/langs/diff')],
  ['docker dockerfile', () => import('@shikijs/langs/docker')],
  ['go golang', () => import('@shikijs/langs/go')],
  ['html htm vue svelte', () => import('@shikijs/langs/html')],
  ['ini cfg', () => import('@shikijs/langs/ini')],
  ['java', () => import('@shikijs/langs/java')],
  ['javascript js jsx mjs cjs', () => import('@shikijs/langs/javascript')],
  ['json jsonc jsonl', () => import('@shikijs/langs/json')],
  ['kotlin kt', () => import('@shikijs/langs/kotlin')],
  ['lua', () => import('@shikijs/langs/lua')],
  ['make makefile', () => import('@shikijs/langs/make')],
  ['markdown md', () => import('@shikijs/langs/markdown')],
  ['php', () => import('@shikijs/langs/php')],
  ['powershell ps1', () => import('@shikijs/langs/powershell')],
  ['python py', () => import('@shikijs/langs/python')],
  ['r', () => import('@shikijs/langs/r')],
  ['ruby rb', () => import('@shikijs/langs/ruby')],
  ['rust rs', () => import('@shikijs/langs/rust')],
  ['sql', () => import('@shikijs/langs/sql')],
  ['swift', () => import('@shikijs/langs/swift')],
  ['toml', () => import('@shikijs/langs/toml')],
  ['tsx', () => import('@shikijs/langs/tsx')],
  ['typescript ts mts cts', () => import('@shikijs/langs/typescript')],
  ['xml svg', () => import('@shikijs/langs/xml')],
  ['yaml yml', () => import('@shikijs/langs/yaml')],
];

/** A minified line can take a grammar minutes, so long lines stay plain. */
const MAX_LINE_LENGTH = 1000;

const THEMES = { light: 'github-light-default', dark: 'github-dark-default' };

/** On a diff's green or red, these colours of the light theme have too little contrast. */
const DARKER = { [THEMES.light]: { '#6e7781': '#59636e', '#8250df': '#7239cf', '#cf222e': '#c01c28' } };

// The JavaScript engine needs no WebAssembly, which the page's content policy forbids.
const highlighter = createHighlighterCore({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [import('@shikijs/themes/github-light-default'), import('@shikijs/themes/github-dark-default')],
});

/** The coloured tokens of each line, for both themes. A language that we do not know has none. */
export async function highlight(code: string, language: string): Promise<ThemedToken[][] | undefined> {
  const grammar = GRAMMARS.find(([names]) => names.split(' ').includes(language.toLowerCase()));
  if (!grammar) return undefined;

  const [names, load] = grammar;
  const shiki = await highlighter;
  await shiki.loadLanguage(load);

  const lang = names.split(' ')[0];
  return shiki.codeToTokens(code, {
    lang,
    themes: THEMES,
    defaultColor: false,
    colorReplacements: DARKER,
    tokenizeMaxLineLength: MAX_LINE_LENGTH,
    // Past its own limit, which compiling a grammar can reach, the rest of a block would get one wrong colour.
    tokenizeTimeLimit: 0,
  }).tokens;
}
