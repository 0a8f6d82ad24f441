import { problemOf } from '../errors/user-error';
import { changeCommands, changesView, changeView, rewindCommands, undoableView } from '../features/history';
import { storageCommands, storageView } from '../features/storage';
import type { ServerMessage } from '../mirror/protocol';
import { MirrorServer } from '../mirror/server';
import { abilitiesView } from './abilities';
import { chatView } from './chat';
import { discoveryCommands, discoveryView } from '../features/discovery';
import { extensionCommands, extensionsView, importableView, webSearchView } from './extensions';
import { filingCommands } from './filing-commands';
import { fileCommands } from './file-commands';
import { awayView, memoryCommands, memoryView } from '../features/memory';
import { mentionCommands } from './mention-commands';
import { paletteCommands } from './palette';
import { permissionCommands } from './permission-commands';
import { remoteCommands, remoteView } from './remote';
import { sandboxView } from './sandbox';
import { scheduleCommands, schedulesView } from '../features/schedules';
import { findView, searchView } from './search';
import type { NativeWindow, Services } from './services';
import { approvalsView, questionsView, sessionView, waitingView } from './session';
import { sessionCommands } from './session-commands';
import { sessionQueries } from './session-queries';
import { setUpQueries } from './set-up-queries';
import { folderView, settingsView } from './settings';
import { settingsCommands } from './settings-commands';
import { sidebarView } from './sidebar';
import { slashCommands, slashView } from './slash/slash';
import { stepView } from './step';
import { outputView, tasksView } from './tasks';
import { todosView } from './todos';
import { trajectoryView } from './trajectory';
import { promptView, requestView, trajectoryCommands } from './trajectory-commands';
import { runCommands, workflowRunsView, workflowRunView, workflowCommands } from '../features/workflows';
import { repositoryView, worktreeCommands, worktreesView } from '../features/worktrees';

/** Everything that a window can see and do. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function createSurface(services: Services, native?: NativeWindow) {
  const view =
    <V>(open: (services: Services, key: string) => V): ((key: string) => V) =>
    (key) =>
      open(services, key);

  return {
    views: {
      settings: view(() => settingsView(services, native)),
      folder: view(folderView),
      abilities: view(abilitiesView),
      sandbox: view(sandboxView),
      schedules: view(schedulesView),
      memory: view(memoryView),
      away: view(awayView),
      discovery: view(discoveryView),
      sidebar: view(sidebarView),
      search: view(searchView),
      find: view(findView),
      slash: view(slashView),
      extensions: view(extensionsView),
      importable: view(importableView),
      webSearch: view(webSearchView),
      session: view(sessionView),
      chat: view(chatView),
      approvals: view(approvalsView),
      questions: view(questionsView),
      waiting: view(waitingView),
      todos: view(todosView),
      changes: view(changesView),
      change: view(changeView),
      undoable: view(undoableView),
      tasks: view(tasksView),
      output: view(outputView),
      trajectory: view(trajectoryView),
      step: view(stepView),
      request: view(requestView),
      prompt: view(promptView),
      worktrees: view(worktreesView),
      storage: view(storageView),
      repository: view(repositoryView),
      remote: view(() => remoteView(native)),
      workflowRun: view(workflowRunView),
      workflowRuns: view(workflowRunsView),
    },
    commands: {
      ...sessionCommands(services, native),
      ...sessionQueries(services),
      ...setUpQueries(services),
      ...filingCommands(services, native),
      ...mentionCommands(services),
      ...settingsCommands(services, native),
      ...paletteCommands(services, native),
      ...trajectoryCommands(services),
      ...worktreeCommands(services),
      ...storageCommands(services, native),
      ...permissionCommands(services),
      ...changeCommands(services),
      ...rewindCommands(services),
      ...fileCommands(services, native),
      ...scheduleCommands(services),
      ...memoryCommands(services),
      ...discoveryCommands(services),
      ...slashCommands(services),
      ...extensionCommands(services),
      ...remoteCommands(native),
      ...workflowCommands(services),
      ...runCommands(services),
    },
  };
}

export type CairnSurface = ReturnType<typeof createSurface>;

export function openMirror(
  services: Services,
  send: (message: ServerMessage) => void,
  native?: NativeWindow,
): MirrorServer {
  return new MirrorServer(createSurface(services, native), send, problemOf);
}
