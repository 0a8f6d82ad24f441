import { answerStrings } from './answers';
import { approvalStrings } from './approvals';
import { catalogStrings } from './catalog';
import { changeStrings } from './changes';
import { attemptStrings } from './attempts';
import { compareWindowStrings } from './compare-window';
import { contextStrings } from './context';
import { dailyStrings } from './daily';
import { gitStrings } from './git';
import { goalStrings } from './goals';
import { guardStrings } from './guards';
import { historyStrings } from './history';
import { memoryStrings } from './memory';
import { importStrings } from './import';
import { storageStrings } from './storage';
import { subagentStrings } from './subagents';
import { desktopStrings } from './desktop';
import { engineStrings } from './engine';
import { interfaceStrings } from './interface';
import { modelStrings } from './model';
import { settingsStrings } from './settings';
import { fileStrings } from './files';
import { filePaneStrings } from './file-pane';
import { replyStrings } from './replies';
import { sideQuestionStrings } from './side-questions';
import { shellStrings } from './shell';
import { sandboxStrings } from './sandbox';
import { permissionStrings } from './permissions';
import { terminalStrings } from './terminal';
import { terminalPaneStrings } from './terminal-pane';
import { tourStrings } from './tour';
import { trustStrings } from './trust';
import { paletteStrings } from './palette';
import { trajectoryStrings } from './trajectory';
import { updateStrings } from './updates';
import { worktreeStrings } from './worktrees';
import { commandStrings } from './commands';
import { extensionStrings } from './extensions';
import { desktopToolStrings } from './desktop-tools';
import { languageServerStrings } from './language-servers';
import { webStrings } from './web';
import { pluginStrings } from './plugins';
import { previewStrings } from './preview';
import { programStrings } from './programs';
import { documentViewStrings } from './document-views';
import { documentStrings } from './documents';
import { pdfStrings } from './pdf';
import { hintStrings } from './hints';
import { hookStrings } from './hooks';
import { otherAgentStrings } from './other-agents';
import { modelCheckStrings } from './model-check';
import { formStrings } from './forms';
import { marketplaceStrings } from './marketplaces';
import { mcpStrings } from './mcp';
import { scheduleStrings } from './schedules';
import { discoveryStrings } from './discovery';
import { workflowStrings } from './workflows';
import { workflowEditorStrings } from './workflow-editor';

import { apiStrings } from './api';
import { remoteStrings } from './remote';
import { tuiStrings } from './tui';
import { acpStrings } from './acp';
import { faultStrings } from './faults';
import { channelStrings } from './channels';
import { delegationStrings } from './delegation';

/**
 * Every string that a person reads, as `[English, Chinese]`. `{name}` takes a value, and
 * `{name|one|many}` takes the word that agrees with it. Session logs store the keys that the
 * engine uses, so those are never renamed or removed.
 */
export const strings = {
  ...engineStrings,
  ...faultStrings,
  ...modelStrings,
  ...modelCheckStrings,
  ...catalogStrings,
  ...fileStrings,
  ...filePaneStrings,
  ...replyStrings,
  ...sideQuestionStrings,
  ...shellStrings,
  ...sandboxStrings,
  ...permissionStrings,
  ...contextStrings,
  ...guardStrings,
  ...goalStrings,
  ...historyStrings,
  ...changeStrings,
  ...answerStrings,
  ...compareWindowStrings,
  ...memoryStrings,
  ...subagentStrings,
  ...attemptStrings,
  ...tourStrings,
  ...interfaceStrings,
  ...dailyStrings,
  ...settingsStrings,
  ...approvalStrings,
  ...trustStrings,
  ...desktopStrings,
  ...paletteStrings,
  ...trajectoryStrings,
  ...worktreeStrings,
  ...terminalPaneStrings,
  ...gitStrings,
  ...importStrings,
  ...storageStrings,
  ...mcpStrings,
  ...hookStrings,
  ...otherAgentStrings,
  ...hintStrings,
  ...documentStrings,
  ...documentViewStrings,
  ...pdfStrings,
  ...previewStrings,
  ...programStrings,
  ...pluginStrings,
  ...marketplaceStrings,
  ...formStrings,
  ...webStrings,
  ...languageServerStrings,
  ...desktopToolStrings,
  ...extensionStrings,
  ...commandStrings,
  ...scheduleStrings,
  ...discoveryStrings,
  ...workflowStrings,
  ...workflowEditorStrings,

  ...terminalStrings,
  ...apiStrings,
  ...remoteStrings,
  ...updateStrings,
  ...tuiStrings,
  ...acpStrings,
  ...channelStrings,
  ...delegationStrings,
} satisfies Record<string, readonly [string, string]>;
