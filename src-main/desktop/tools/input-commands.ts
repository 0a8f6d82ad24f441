import { win32 } from 'node:path';
import type { Environment } from '../../../core/config/home';
import macScript from '../../../resources/scripts/input.jxa?raw';
import windowsScript from '../../../resources/scripts/input.ps1?raw';
import type { Point } from './geometry';
import type { Key } from './keys';

export type Button = 'left' | 'middle' | 'right';

/** What to do, in the system's own coordinates. A scroll is in notches, and down and right are positive. */
export type Input =
  | { action: 'move'; at: Point }
  | { action: 'click'; at: Point; button: Button; count: number }
  | { action: 'drag'; at: Point; to: Point }
  | { action: 'scroll'; at: Point; right: number; down: number }
  | { action: 'type'; text: string }
  | { action: 'key'; keys: Key[] };

export interface Command {
  program: string;
  args: string[];
  input?: string;
  env?: Environment;
}

const X11_BUTTONS = { left: 1, middle: 2, right: 3 };

/** The scripts are fixed. What the model wrote travels beside them as data, and is never part of one. */
export function inputCommand(input: Input, platform: NodeJS.Platform, env: Environment): Command {
  if (platform === 'darwin')
    return {
      program: '/usr/bin/osascript',
      args: ['-l', 'JavaScript', '-e', macScript, JSON.stringify(input)],
    };

  if (platform === 'win32') {
    const system = env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows';
    const script = Buffer.from(windowsScript, 'utf16le').toString('base64');
    return {
      program: win32.join(system, 'System32\\WindowsPowerShell\\v1.0\\powershell.exe'),
      args: ['-NoProfile', '-NonInteractive', '-EncodedCommand', script],
      // A pipe would be read in the console's code page.
      env: { CAIRN_INPUT: JSON.stringify(input) },
    };
  }

  const text = input.action === 'type' ? input.text : undefined;
  return {
    program: 'xdotool',
    args: xdotoolWords(input).map(String),
    input: text,
  };
}

/** The script is read from stdin, so none of it can be taken for an option. */
export function appleScriptCommand(script: string): Command {
  return { program: '/usr/bin/osascript', args: ['-l', 'AppleScript', '-'], input: script };
}

function xdotoolWords(input: Input): (string | number)[] {
  const move = ({ x, y }: Point): (string | number)[] => ['mousemove', x, y];
  const click = (button: number, count: number): (string | number)[] =>
    count === 0 ? [] : ['click', '--repeat', count, '--delay', 40, button];
  const pause = ['sleep', 0.1];

  switch (input.action) {
    case 'move':
      return move(input.at);
    case 'click':
      return [...move(input.at), ...click(X11_BUTTONS[input.button], input.count)];
    case 'drag': {
      // Most programs start a drag only when they see the pointer on its way.
      const { at, to } = input;
      const halfway = { x: Math.round((at.x + to.x) / 2), y: Math.round((at.y + to.y) / 2) };
      return [
        ...move(at),
        'mousedown',
        1,
        ...pause,
        ...move(halfway),
        ...pause,
        ...move(to),
        ...pause,
        'mouseup',
        1,
      ];
    }
    case 'scroll':
      return [
        ...move(input.at),
        ...click(input.down > 0 ? 5 : 4, Math.abs(input.down)),
        ...click(input.right > 0 ? 7 : 6, Math.abs(input.right)),
      ];
    case 'type':
      return ['type', '--clearmodifiers', '--delay', 25, '--file', '-'];
    case 'key':
      return ['key', '--clearmodifiers', input.keys.map(({ x11 }) => x11).join('+')];
  }
}
