import type { Sender } from '../agent/services';
import { withServices } from '../mirror/protocol';
import { abilitiesView, sandboxView } from './abilities';
import { answersView, otherAnswerView } from './answers';
import { chatView } from './chat';
import { extensionCommands, extensionsView, importableView, webSearchView } from './extensions';
import { filingCommands } from './filing-commands';
import { mentionCommands } from './mention-commands';
import { paletteCommands } from './palette';
import { permissionCommands } from './permission-commands';
import { providerRemoval } from './provider-removal';
import { remoteCommands, remoteView } from './remote';
import { findView, searchView } from './search';
import type { NativeWindow } from './native-window';
import type { ViewServices } from './view-services';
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
import { updateCommands, updatesView } from './updates';

/** The views and commands that belong to no feature. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function kernelSurface(services: ViewServices, sender: Sender, native?: NativeWindow) {
  return {
    views: withServices(services, {
      settings: () => settingsView(services, native),
      folder: folderView,
      abilities: abilitiesView,
      sandbox: sandboxView,
      sidebar: sidebarView,
      search: searchView,
      find: findView,
      slash: slashView,
      extensions: extensionsView,
      importable: importableView,
      webSearch: webSearchView,
      session: sessionView,
      chat: chatView,
      answers: answersView,
      otherAnswer: otherAnswerView,
      approvals: approvalsView,
      questions: questionsView,
      waiting: waitingView,
      todos: todosView,
      tasks: tasksView,
      output: outputView,
      trajectory: trajectoryView,
      step: stepView,
      request: requestView,
      prompt: promptView,
      remote: () => remoteView(native),
      updates: () => updatesView(native),
    }),
    commands: {
      ...sessionCommands(services, sender),
      ...sessionQueries(services),
      ...setUpQueries(services),
      ...filingCommands(services, native),
      ...mentionCommands(services),
      ...settingsCommands(services, native),
      ...providerRemoval(services),
      ...paletteCommands(services, native),
      ...trajectoryCommands(services),
      ...permissionCommands(services),
      ...slashCommands(services),
      ...extensionCommands(services),
      ...remoteCommands(native),
      ...updateCommands(native),
    },
  };
}
