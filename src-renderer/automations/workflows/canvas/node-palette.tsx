import { Plug } from 'lucide-react';
import { observable, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useState, type KeyboardEvent, type ReactElement } from 'react';
import type { NodeType } from '../../../../core/view-models/types';
import { engine } from '../../../app/connection';
import { say, t } from '../../../app/language';
import { useAnswerTo } from '../../../app/use-answer-to';
import { isKey } from '../../../controls/field';
import { Placeholder } from '../../../controls/placeholder';
import { StatusIcon } from '../../../controls/status-icon';
import type { Editor } from '../editor';
import { NODE_ICONS } from './looks';
import { addNode, useViewPlaces, type NodeKind } from './use-view-places';

/** What is being dragged out of the palette. Nothing from outside the window can be dropped as a node. */
export const draggedKind = observable.box<NodeKind | undefined>(undefined, { deep: false });

interface Entry {
  kind: NodeKind;
  name: string;
  hint: string;
}

export const NodePalette = observer(function NodePalette({ editor }: { editor: Editor }): ReactElement {
  const { folder } = editor.address;
  const [query, setQuery] = useState('');
  const [load, setLoad] = useState<string[]>([]);
  const places = useViewPlaces(editor);
  const answer = useAnswerTo(JSON.stringify([folder, load]), () =>
    engine.call('workflow.tools', { folder, load }),
  );

  const types = (Object.keys(NODE_ICONS) as NodeType[])
    .filter((type) => type !== 'tool')
    .map((type): Entry => ({ kind: { type }, name: t(`node.${type}`), hint: t(`node.${type}.hint`) }));
  const tools = (answer.state?.tools ?? [])
    .map(({ name, description }): Entry => ({ kind: { type: 'tool', tool: name }, name, hint: description }))
    .toSorted((a, b) => a.name.localeCompare(b.name));
  const [foundTypes, foundTools] = [matching(types, query), matching(tools, query)];

  const add = ({ kind }: Entry): void => {
    places.reveal([addNode(editor, kind, places.forNewNodes())]);
  };
  const addBest = (event: KeyboardEvent): void => {
    const [best] = matching([...types, ...tools], query);
    if (isKey(event, 'Enter') && best) add(best);
  };

  const item = (entry: Entry): ReactElement => {
    const Icon = NODE_ICONS[entry.kind.type];
    return (
      <button
        key={entry.name}
        type="button"
        className="option"
        title={entry.hint.slice(0, 400)}
        draggable
        onDragStart={({ dataTransfer }) => {
          dataTransfer.setData('application/x-cairn-node', entry.name);
          runInAction(() => draggedKind.set(entry.kind));
        }}
        onDragEnd={() => runInAction(() => draggedKind.set(undefined))}
        onClick={() => add(entry)}
      >
        <Icon className="muted" />
        <span className="truncate">{entry.name}</span>
      </button>
    );
  };

  return (
    <section className="flow-palette" aria-label={t('editor.palette')}>
      <input
        className="input"
        type="search"
        aria-label={t('editor.search')}
        placeholder={t('editor.search')}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        onKeyDown={addBest}
      />
      <div>
        {foundTypes.map(item)}
        {foundTools.length > 0 && <h3>{t('editor.tools')}</h3>}
        {foundTools.map(item)}
        {foundTypes.length + foundTools.length === 0 && (
          <Placeholder view={answer} empty={t('editor.noMatch')} />
        )}
        {answer.failure && foundTypes.length > 0 && <Placeholder view={answer} />}

        {answer.state?.unloaded.map((prefix) => (
          <button
            key={prefix}
            type="button"
            className="option"
            disabled={load.includes(prefix)}
            onClick={() => setLoad([...load, prefix])}
          >
            {load.includes(prefix) ? <StatusIcon status="running" /> : <Plug className="muted" />}
            <span>{t('editor.loadTools', { name: prefix.replace(/^mcp__|_+$/g, '') })}</span>
          </button>
        ))}
        {answer.state?.problems.map(say).map((text) => (
          <p key={text} className="placeholder tone-bad" role="alert">
            {text}
          </p>
        ))}
      </div>
    </section>
  );
});

/** Those whose name has the words come before those that only speak of them. */
function matching(entries: Entry[], query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/);
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const named = entries.filter(({ name, kind }) => hasAll(`${name} ${kind.type}`));
  return [
    ...named,
    ...entries.filter((entry) => !named.includes(entry) && hasAll(`${entry.name} ${entry.hint}`)),
  ];
}
