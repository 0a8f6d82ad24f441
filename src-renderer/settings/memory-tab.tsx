import './memory.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { MemoryGroup, MemoryPage } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { folderName, formatMoment, say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { MemoryItem } from './memory-item';

const SWITCHES = ['extract', 'recall', 'summaries'] as const;

/** Fewer than this are taken in at a glance. */
const FILTER_FROM = 8;

export const MemoryTab = observer(function MemoryTab(): ReactElement {
  const view = useView('memory', '');
  const [filter, setFilter] = useState('');
  if (!view.state) return <Placeholder view={view} />;

  const { switches, groups, forgotten, problems } = view.state;
  const count = groups.reduce((sum, { memories }) => sum + memories.length, 0);
  const wanted = filter.trim().toLowerCase();
  const shown = groups
    .map((group) => ({
      ...group,
      memories: group.memories.filter(({ name, description }) =>
        `${name} ${description}`.toLowerCase().includes(wanted),
      ),
    }))
    .filter(({ memories }) => memories.length > 0);

  return (
    <>
      {switches && <Switches switches={switches} />}
      {problems.map(({ message }) => (
        <Callout key={say(message)} tone="warn" text={say(message)} />
      ))}
      {(count >= FILTER_FROM || filter) && (
        <input
          className="input memory-filter"
          aria-label={t('memory.filter')}
          placeholder={t('memory.filter')}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {shown.length === 0 && (
        <Placeholder view={view} empty={t(count === 0 ? 'memory.empty' : 'memory.noMatch')} />
      )}
      {shown.map((group) => (
        <Group key={group.place} group={group} />
      ))}
      {forgotten.length > 0 && <ForgottenList forgotten={forgotten} />}
    </>
  );
});

const Switches = observer(function Switches(props: {
  switches: NonNullable<MemoryPage['switches']>;
}): ReactElement {
  const { run, problem } = useAction();

  return (
    <div className="memory-switches">
      {SWITCHES.map((name) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={props.switches[name]}
            onChange={({ target }) => run(() => engine.call('memory.switch', { name, isOn: target.checked }))}
          />
          {t(`memory.${name}`)}
          <small>{t(`memory.${name}.hint`)}</small>
        </label>
      ))}
      {problem && <ProblemCard problem={problem} />}
    </div>
  );
});

const Group = observer(function Group({ group }: { group: MemoryGroup }): ReactElement {
  const { folder, memories } = group;

  return (
    <>
      <h4 className="memory-heading">
        {placeName(group)}
        {folder && <small className="truncate">{folder}</small>}
      </h4>
      <ul className="settings-list" aria-label={placeName(group)}>
        {memories.map((memory) => (
          <MemoryItem key={memory.name} memory={memory} />
        ))}
      </ul>
    </>
  );
});

const ForgottenList = observer(function ForgottenList(props: Pick<MemoryPage, 'forgotten'>): ReactElement {
  const { run, problem, isBusy } = useAction();

  return (
    <>
      <h4>{t('memory.forgotten')}</h4>
      <ul className="settings-list" aria-label={t('memory.forgotten')}>
        {props.forgotten.map(({ place, id, name, folder, forgottenAt }) => (
          <li key={id}>
            <div>
              {name}
              <small>{`${placeName({ place, folder })} · ${formatMoment(forgottenAt)}`}</small>
            </div>
            <Button disabled={isBusy} onClick={() => run(() => engine.call('memory.restore', { place, id }))}>
              {t('memory.restore')}
            </Button>
          </li>
        ))}
      </ul>
      {problem && <ProblemCard problem={problem} />}
    </>
  );
});

function placeName({ place, folder }: Pick<MemoryGroup, 'place' | 'folder'>): string {
  if (folder !== null) return folderName(folder);
  return t(place === 'user' ? 'memory.everywhere' : 'memory.noFolder');
}
