import type { Engine } from '../../core/engine';
import type { Say } from '../../resources/translations';

/** A line for each kind of work that quitting now would stop. `onImportEnd` is called once a running import is over. */
export async function runningWork(engine: Engine, say: Say, onImportEnd?: () => void): Promise<string[]> {
  const view = await (await engine.importer.surface()).views.importProgress();
  const { isRunning: isImporting } = view.state;
  if (isImporting && onImportEnd) {
    const { when } = await import('mobx');
    void when(() => !view.state.isRunning).then(() => {
      view.close();
      onImportEnd();
    });
  } else view.close();

  const counts = {
    sessions: engine.turns.count,
    tasks: engine.shells.taskCount,
    terminals: engine.terminals.busyCount,
  };
  const lines = (['sessions', 'tasks', 'terminals'] as const)
    .filter((kind) => counts[kind] > 0)
    .map((kind) => say(`quit.${kind}`, { count: counts[kind] }));
  return isImporting ? [...lines, say('quit.import')] : lines;
}
