import './workbench.css';
import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { Tabs } from 'radix-ui';
import { lazy, Suspense, useState, type ComponentType, type ReactElement } from 'react';
import type { StringKey } from '../../resources/translations';
import { togglePanel } from '../app/actions';
import { isNarrow } from '../app/appearance';
import { Boundary } from '../app/boundary';
import { ui, type PaneId } from '../app/client-state';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { TaskPanel } from '../tasks/task-panel';
import { TodoPanel } from '../todos/todo-panel';
import { TrajectoryPanel } from '../trajectory/trajectory-panel';
import { showPane } from './workbench-state';

interface Pane {
  id: PaneId;
  label: StringKey;
  /** Its `id` is the session's. A lazy one is loaded when its tab is first shown. */
  Content: ComponentType<{ id: string }>;
  /** For a pane whose state would be lost. Any other is mounted only while it shows. */
  staysMounted?: boolean;
}

// prettier-ignore
const PANES: Pane[] = [
  { id: 'preview', label: 'preview.title', staysMounted: true, Content: lazy(async () => ({ default: (await import('../preview/preview-pane')).PreviewPane })) },
  { id: 'files', label: 'tree.title', Content: lazy(async () => ({ default: (await import('../files/files-pane')).FilesPane })) },
  { id: 'changes', label: 'changes.title', Content: lazy(async () => ({ default: (await import('../changes/changes-panel')).ChangesPanel })) },
  { id: 'terminal', label: 'terminal.title', Content: lazy(async () => ({ default: (await import('../terminal/terminal-pane')).TerminalPane })) },
  { id: 'trajectory', label: 'trajectory.title', Content: TrajectoryPanel },
];

/** What stands beside the chat: the todos and the tasks, if there are any, above a row of panes. */
export const Workbench = observer(function Workbench({ id }: { id: string }): ReactElement {
  const [visited, setVisited] = useState<PaneId[]>([]);
  if (!visited.includes(ui.pane)) setVisited([...visited, ui.pane]);

  return (
    <>
      <TodoPanel id={id} />
      <TaskPanel id={id} />
      <Tabs.Root className="workbench" value={ui.pane} onValueChange={(pane) => showPane(pane as PaneId)}>
        <div className="workbench-bar">
          <Tabs.List className="tab-bar" aria-label={t('workbench.title')}>
            {PANES.map((pane) => (
              <Tabs.Trigger key={pane.id} value={pane.id}>
                {t(pane.label)}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {isNarrow.get() && (
            <IconButton icon={X} label={t('workbench.close')} onClick={() => togglePanel('workbench')} />
          )}
        </div>
        {PANES.map(({ id: pane, Content, staysMounted }) => (
          <Tabs.Content
            key={pane}
            value={pane}
            tabIndex={-1}
            forceMount={(staysMounted && visited.includes(pane)) || undefined}
            hidden={pane !== ui.pane}
          >
            <Boundary>
              <Suspense fallback={<Placeholder view={{}} />}>
                <Content id={id} />
              </Suspense>
            </Boundary>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </>
  );
});
