import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { LanguageDescription } from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, StateEffect, Transaction, type ChangeSpec } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from '@codemirror/view';
import { observer } from 'mobx-react-lite';
import { useEffectEvent, useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import { folderName, language } from '../../app/language';
import type { Passage, ViewerProps } from '../viewer-table';
import { editorLook, phrasesIn } from './editor-look';
import { placeOf } from './viewer-controls';

interface Props extends Pick<ViewerProps, 'target' | 'onSelect'> {
  name: string;
  label: string;
  text: string;
  firstLine?: number;
  /** A part of a large file is not coloured, since it may start in the middle of anything. */
  isPart?: boolean;
  /** Without this it is read-only. Whether it is must not change while it is mounted. */
  onChange?: (text: string) => void;
  onSave?: () => void;
}

export const CodeEditor = observer(function CodeEditor(props: Props): ReactElement {
  const { text, target, firstLine = 1 } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<{ view: EditorView; text: string }>(undefined);
  const [changeable] = useState(() => new Compartment());
  const wording = language();

  const onUpdate = useEffectEvent(({ state, docChanged, selectionSet, transactions }: ViewUpdate) => {
    if (docChanged && editor.current && !transactions.some((each) => each.annotation(Transaction.remote))) {
      editor.current.text = state.doc.toString();
      props.onChange?.(editor.current.text);
    }
    if (docChanged || selectionSet)
      props.onSelect(state.selection.main.empty ? undefined : () => passageOf(state, firstLine));
  });
  const onSave = useEffectEvent(() => props.onSave?.());
  const current = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const { name, label, text: doc, isPart, onChange, onSelect } = current();

    // In a shadow root its styles are constructed sheets, which the page's content policy allows.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const save = { key: 'Mod-s', run: () => (onSave(), true) };
    const view = new EditorView({
      root,
      parent: root,
      doc,
      extensions: [
        changeable.of([]),
        editorLook,
        history(),
        search({ top: true }),
        highlightActiveLine(),
        highlightSpecialChars(),
        keymap.of([
          save,
          ...searchKeymap,
          ...historyKeymap,
          ...defaultKeymap.filter(({ key }) => key !== 'Mod-/'),
        ]),
        EditorView.lineWrapping,
        EditorView.updateListener.of((update) => onUpdate(update)),
        EditorView.contentAttributes.of({
          'aria-label': label,
          tabindex: '0',
          ...(!onChange && { inputmode: 'none' }),
        }),
        EditorState.readOnly.of(!onChange),
      ],
    });
    editor.current = { view, text: doc };

    // Without its grammar, which may fail to load over a network, a file is only not coloured.
    const grammar = isPart ? undefined : LanguageDescription.matchFilename(languages, folderName(name));
    grammar?.load().then(
      (support) =>
        editor.current?.view === view && view.dispatch({ effects: StateEffect.appendConfig.of(support) }),
      () => {},
    );

    return () => {
      editor.current = undefined;
      view.destroy();
      onSelect(undefined);
    };
  }, [changeable]);

  useLayoutEffect(() => {
    const numbers = lineNumbers({ formatNumber: (number) => String(number + firstLine - 1) });
    editor.current?.view.dispatch({ effects: changeable.reconfigure([numbers, phrasesIn(wording)]) });
  }, [changeable, firstLine, wording]);

  useLayoutEffect(() => {
    const shown = editor.current;
    if (!shown || shown.text === text) return;

    const changes = changeBetween(shown.text, text);
    shown.text = text;
    shown.view.dispatch({
      changes,
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  useLayoutEffect(() => {
    const { view } = editor.current ?? {};
    const number = (target.line ?? 0) - (current().firstLine ?? 1) + 1;
    if (!view || number < 1 || (current().isPart && number > view.state.doc.lines)) return;

    const { from } = view.state.doc.line(Math.min(number, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
  }, [target]);

  return <div ref={host} className="code-editor" />;
});

function passageOf({ doc, selection }: EditorState, firstLine: number): Passage {
  const { from, to } = selection.main;
  const lineAt = (position: number): number => doc.lineAt(position).number + firstLine - 1;
  return { text: doc.sliceString(from, to), place: placeOf('line', lineAt(from), lineAt(to - 1)) };
}

/** Replaces only what differs, so that the cursor and the scroll position stay where they are. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
