import { Notification, systemPreferences } from 'electron';
import { perTurn } from '../../../core/agent/turn';
import type { Feature } from '../../../core/agent/feature';
import type { Engine } from '../../../core/engine';
import { isToolOff, type Readiness } from '../../../core/agent/tool-state';
import { phrase } from '../../../resources/translations';
import type { Windows } from '../windows';
import { appleScript, computer } from './computer';
import { screenshot } from './screenshot';
import { clipboard, notify, systemInfo } from './small-tools';
import { stepAside } from './step-aside';
import { desktopReadiness, desktopToolStates } from './tool-states';

/** The tools that only the desktop app has. One that cannot work on this machine is not offered. */
export function desktopTools(windows: Windows, engine: () => Promise<Engine>): Feature {
  const aside = stepAside(windows, engine);
  const tools = [
    screenshot(aside),
    computer(aside),
    clipboard,
    notify(windows),
    systemInfo,
    appleScript(aside),
  ];
  const readinessIn = perTurn(readiness);

  return {
    tools,
    inspect: ({ config }) => desktopToolStates(config, readiness()),
    offers: (turn, tool) =>
      !tools.includes(tool) ||
      (!isToolOff(turn.config, tool.name) && readinessIn(turn)[tool.name]?.status === 'ready'),
  };
}

/** Adds what only Electron can tell. */
function readiness(): Record<string, Readiness> {
  const all = desktopReadiness(process.env);
  if (!Notification.isSupported())
    all.notify = { status: 'unset', detail: phrase('desktop.noNotifications') };
  if (process.platform !== 'darwin') return all;

  // These are still offered, because their first use is what makes macOS ask for the right.
  if (!systemPreferences.isTrustedAccessibilityClient(false))
    all.computer = { status: 'ready', detail: phrase('desktop.noAccessibility') };
  if (systemPreferences.getMediaAccessStatus('screen') !== 'granted')
    all.screenshot = { status: 'ready', detail: phrase('desktop.noRecording') };
  return all;
}
