import { arch, cpus, freemem, totalmem, type, uptime } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { app, clipboard as systemClipboard, powerMonitor, screen } from 'electron';
import { z } from 'zod';
import { defineTool, ToolError, type Tool } from '../../../core/tools/tool';
import { phrase, plain } from '../../../resources/translations';
import { showNotification, type ShownNotification } from '../notification';
import type { Windows } from '../windows';

const GIGABYTE = 2 ** 30;

/** A model in a loop must not bury the desktop. */
const MAX_NOTIFICATIONS_A_MINUTE = 6;

/** A system that refuses a notification says so at once. */
const REFUSAL_MS = 500;

export const clipboard = defineTool({
  name: 'clipboard',
  description: "Read the text on the user's clipboard, or write text to it.",
  schema: z
    .object({ action: z.enum(['read', 'write']), text: z.string().max(1_000_000).optional() })
    .refine(({ action, text }) => action === 'read' || text !== undefined, 'write needs text'),
  label: phrase('tool.clipboard'),
  subject: ({ action }) => action,

  effects: ({ action }) =>
    action === 'read'
      ? { question: phrase('reason.readsClipboard') }
      : { action: { target: action, reason: phrase('reason.writesClipboard') } },
  preview: async ({ action, text = '' }) => ({
    basis: '',
    summary: [action === 'read' ? phrase('desktop.readClipboard') : plain(text)],
  }),

  async run({ action, text = '' }) {
    if (action === 'read')
      return { output: (await systemClipboard.readText()) || '[The clipboard holds no text.]' };

    await systemClipboard.writeText(text);
    return { output: 'The text is on the clipboard.' };
  },
});

export function notify(windows: Windows): Tool {
  let recent: { notification: ShownNotification; at: number }[] = [];

  return defineTool({
    name: 'notify',
    description: 'Show the user a desktop notification. They are told anyway when a turn ends.',
    schema: z.object({ title: z.string().trim().min(1).max(100), message: z.string().max(500).default('') }),
    isRootOnly: true,
    label: phrase('tool.notify'),
    subject: ({ title }) => title,
    effects: () => ({}),

    async run({ title, message }, { session, hideKeys }) {
      recent = recent.filter(({ at }) => Date.now() - at < 60_000);
      if (recent.length >= MAX_NOTIFICATIONS_A_MINUTE)
        throw new ToolError(
          `The limit is ${MAX_NOTIFICATIONS_A_MINUTE} notifications a minute. Say it in your answer.`,
        );

      // Linux desktops read the body as markup, in which a model could hide a link.
      const body = process.platform === 'linux' ? message.replaceAll('<', '‹') : message;
      const notification = showNotification({
        title: hideKeys(title),
        body: hideKeys(body),
        isUrgent: false,
        window: windows.front?.window,
        onClick: () => windows.show({ type: 'open-session', id: session.id }),
      });
      recent.push({ notification, at: Date.now() });

      if (!(await Promise.race([notification.wasShown, delay(REFUSAL_MS, true)])))
        throw new ToolError('The system did not show the notification. Say it in your answer.');
      return { output: 'The notification was handed to the system.' };
    },
  });
}

export const systemInfo = defineTool({
  name: 'system_info',
  description: 'Describe this computer: system, processor, memory, displays, power and language.',
  schema: z.object({}),
  isParallel: true,
  label: phrase('tool.system_info'),
  effects: () => ({}),

  run() {
    const gigabytes = (bytes: number): string => `${(bytes / GIGABYTE).toFixed(1)} GB`;
    const processors = cpus();
    const displays = screen
      .getAllDisplays()
      .map(({ size, scaleFactor }) => `${size.width} by ${size.height} at ${scaleFactor}x`);

    const lines = [
      `System: ${process.platform === 'darwin' ? 'macOS' : type()} ${process.getSystemVersion()} (${arch()})`,
      `Processor: ${processors[0]?.model ?? 'unknown'}, ${processors.length} threads`,
      `Memory: ${gigabytes(totalmem())}, ${gigabytes(freemem())} free`,
      `Displays: ${displays.join('; ')}`,
      `Power: ${powerMonitor.isOnBatteryPower() ? 'battery' : 'mains'}`,
      `Up for: ${(uptime() / 3600).toFixed(1)} hours`,
      `Language: ${app.getLocale()}`,
      `Time zone: ${new Intl.DateTimeFormat().resolvedOptions().timeZone}`,
    ];
    return { output: lines.join('\n') };
  },
});
