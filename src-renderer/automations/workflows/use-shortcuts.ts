import { useEffect } from 'react';
import { attempt, showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { t } from '../../app/language';
import { spellingsOf } from '../../palette/keys';
import { useViewPlaces } from './canvas/use-view-places';
import type { Editor } from './editor';
import { copyNodes, pasteNodes } from './graph/clipboard';
import { extentOf } from './graph/geometry';
import { flatten } from './graph/graph';
import type { Workflow } from '../../../core/view-models/types';

const TEXT_FIELD = 'input, textarea, select';

/** Where the keys mean what they do elsewhere: a dialog, a popup, the sidebar, a card of the run. */
const ELSEWHERE = 'dialog, .popup, .side, .flow-dock :is(input, textarea), .flow-palette input';

/**
 * The page hears a key before the native menu does, and the menu gets only those that the page leaves.
 * Copy, cut and paste come as the browser's events, which the menu's items raise too.
 */
export function useShortcuts(editor: Editor): void {
  const places = useViewPlaces(editor);

  useEffect(() => {
    const isIn = (selector: string): boolean => Boolean(document.activeElement?.closest(selector));
    const isOnCanvas = (): boolean => !isIn(ELSEWHERE) && !isIn(TEXT_FIELD);

    const save = (): void => {
      // A name is taken when its field is left.
      const field = document.activeElement;
      if (field instanceof HTMLInputElement) {
        field.blur();
        field.focus();
      }
      void editor.save();
    };

    const actionFor = (keys: string): (() => void) | undefined => {
      const { runId: id, isRunning } = editor;
      if (keys === 'Mod+S' && !isIn('dialog')) return save;
      if (keys === 'Mod+.' && id && isRunning) return () => attempt(engine.call('session.stop', { id }));
      if (isIn(ELSEWHERE)) return undefined;

      if (keys === 'Mod+Z') return () => editor.undo();
      if (keys === 'Mod+Shift+Z' || keys === 'Mod+Y') return () => editor.redo();
      if (isIn(TEXT_FIELD)) return undefined;

      if (keys === 'Mod+A') return () => editor.set({ selection: editor.graph.map((node) => node.id) });
      const deletes = (keys === 'Delete' || keys === 'Backspace') && !isIn('.flow-form');
      return deletes ? () => editor.removeSelection() : undefined;
    };

    const onKey = (event: KeyboardEvent): void => {
      const [action] = [...spellingsOf(event), event.key].flatMap((keys) => actionFor(keys) ?? []);
      if (!action || event.defaultPrevented) return;
      event.preventDefault();
      action();
    };

    const onCopy = (event: ClipboardEvent): void => {
      if (!isOnCanvas() || editor.selectedNodes.length === 0 || getSelection()?.toString()) return;
      event.preventDefault();
      event.clipboardData?.setData(
        'text/plain',
        JSON.stringify(copyNodes(editor.graph, editor.selection), null, 2),
      );
      if (event.type === 'cut') editor.removeSelection();
    };

    const paste = async (text: string): Promise<void> => {
      const workflow = JSON.parse(text) as Workflow;
      // The clipboard can hold anything, and the engine knows what a workflow is.
      const { shapes } = await engine.call('workflow.check', { folder: editor.address.folder, workflow });

      const room = extentOf(flatten(workflow.nodes), shapes);
      const hasLoop = Object.values(workflow.nodes).some(({ type }) => type === 'loop');
      const { loop, corner } = hasLoop ? places.forNewLoop(room) : places.forNewNodes(room);
      const { graph, ids } = pasteNodes(editor.graph, workflow, loop, corner);
      editor.edit(graph);
      editor.set({ selection: ids });
      places.reveal(ids);
    };

    const onPaste = (event: ClipboardEvent): void => {
      if (!isOnCanvas()) return;
      event.preventDefault();
      paste(event.clipboardData?.getData('text/plain') ?? '').catch(() =>
        showToast({ text: t('editor.noNodesCopied'), isError: true }),
      );
    };

    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener('keydown', onKey, { signal });
    document.addEventListener('copy', onCopy, { signal });
    document.addEventListener('cut', onCopy, { signal });
    document.addEventListener('paste', onPaste, { signal });
    return () => listening.abort();
  }, [editor, places]);
}
