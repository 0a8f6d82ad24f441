import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { sayIn, type Language, type StringKey } from '../../../resources/translations';

/** The variables come from `viewers.css` and the design tokens, so both themes are served at once. */
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.deleted, tags.invalid], color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp, tags.url], color: 'var(--code-string)' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.attributeName], color: 'var(--code-constant)' },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
    color: 'var(--code-function)',
  },
  { tag: [tags.typeName, tags.className], color: 'var(--code-type)' },
  { tag: [tags.tagName, tags.inserted], color: 'var(--code-tag)' },
  { tag: [tags.comment, tags.meta], color: 'var(--muted)' },
  { tag: tags.heading, color: 'var(--code-constant)', fontWeight: '600' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

const control = {
  height: '26px',
  boxSizing: 'border-box',
  padding: '0 8px',
  border: '1px solid var(--line-strong)',
  borderRadius: 'var(--radius)',
  color: 'inherit',
  font: 'inherit',
};

const theme = EditorView.theme({
  '&': { height: '100%', background: 'var(--surface)', color: 'var(--text)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.65', overflowY: 'auto' },
  '.cm-content': { padding: '8px 0 48px', caretColor: 'var(--text)' },
  '.cm-line': { padding: '0 12px 0 6px' },
  '.cm-content ::selection': { background: 'color-mix(in srgb, var(--accent) 28%, transparent)' },
  '.cm-activeLine': { background: 'var(--hover)' },
  '.cm-gutters': { border: '0', background: 'none', color: 'var(--muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '36px', padding: '0 8px' },
  '.cm-specialChar': { color: 'var(--bad)' },
  '.cm-searchMatch': { background: 'var(--warn-soft)', outline: '1px solid var(--warn-line)' },
  '.cm-searchMatch-selected': { outline: '2px solid var(--warn)' },
  '.cm-panels': { zIndex: '1', borderColor: 'var(--line)', background: 'var(--panel)', color: 'inherit' },
  '.cm-panel.cm-search': {
    display: 'grid',
    gridTemplateColumns: 'minmax(0, 260px) auto auto',
    justifyContent: 'start',
    gap: '4px',
    padding: '6px 28px 6px 8px',
  },
  '.cm-panel.cm-search :is(input, button, label)': { margin: '0' },
  '.cm-search > label': { display: 'flex', order: '1', alignItems: 'center', gap: '6px' },
  '.cm-panel label, .cm-panel.cm-search label': { fontSize: 'inherit' },
  '.cm-panel.cm-search [name=close]': {
    top: '6px',
    padding: '0 6px',
    fontSize: '18px',
    color: 'var(--muted)',
    cursor: 'pointer',
  },
  '.cm-search :is(br, [name=select], label:has([name=re], [name=word]))': { display: 'none' },
  '.cm-textfield': { ...control, background: 'var(--surface)' },
  '.cm-button, .cm-button:active': { ...control, background: 'var(--raised)', cursor: 'pointer' },
  '.cm-panels :focus-visible': { outline: '2px solid var(--accent)', outlineOffset: '-1px' },
  '.cm-scroller::-webkit-scrollbar': { width: '10px', height: '10px' },
  '.cm-scroller::-webkit-scrollbar-thumb': {
    border: '3px solid transparent',
    borderRadius: '5px',
    background: 'var(--line-strong) padding-box',
  },
});

export const editorLook: Extension = [theme, syntaxHighlighting(colours)];

/** CodeMirror's own words, and ours for them. */
const PHRASES: Record<string, StringKey> = {
  Find: 'edit.find',
  Replace: 'edit.replace',
  replace: 'edit.replace',
  'replace all': 'edit.replaceAll',
  next: 'edit.nextMatch',
  previous: 'edit.previousMatch',
  'match case': 'edit.matchCase',
  close: 'action.close',
  'Go to line': 'edit.goToLine',
  go: 'edit.go',
  'Control character': 'edit.control',
};

export function phrasesIn(language: Language): Extension {
  const entries = Object.entries(PHRASES).map(([own, key]) => [own, sayIn(language)(key)] as const);
  return EditorState.phrases.of(Object.fromEntries(entries));
}
