import { z } from 'zod';
import { ToolError } from '../../../core/tools/tool';
import { onScreen, type Display, type Point } from './geometry';
import type { Input } from './input-commands';
import { parseKeys } from './keys';

/** Typing takes its time, and Cairn's window is away meanwhile. */
const MAX_TEXT = 2000;

const coordinate = z.number().min(0).optional();

export const schema = z.object({
  action: z.enum(['move', 'click', 'drag', 'scroll', 'type', 'key']),
  x: coordinate,
  y: coordinate,
  to_x: coordinate.describe('Where a drag ends'),
  to_y: coordinate,
  button: z.enum(['left', 'middle', 'right']).optional(),
  count: z.int().min(1).max(15).optional().describe('Clicks (default 1), or notches to scroll (default 3)'),
  direction: z.enum(['up', 'down', 'left', 'right']).optional().describe('For scroll'),
  text: z.string().min(1).max(MAX_TEXT).optional().describe('For type'),
  key: z.string().min(1).max(50).optional().describe('For key, such as enter or ctrl+shift+t'),
});
export type Args = z.infer<typeof schema>;

/** Checks a call, and turns its coordinates into the system's. */
export function inputOf(args: Args, display: Display, platform: NodeJS.Platform): Input {
  const { action } = args;
  const needed = <Name extends keyof Args>(name: Name): NonNullable<Args[Name]> => {
    const value = args[name];
    if (value === undefined) throw new ToolError(`The ${action} action needs ${name}.`);
    return value;
  };
  const point = (x: 'x' | 'to_x' = 'x', y: 'y' | 'to_y' = 'y'): Point =>
    onScreen({ x: Math.floor(needed(x)), y: Math.floor(needed(y)) }, display, platform);

  switch (action) {
    case 'move':
      return { action, at: point() };
    case 'click':
      return { action, at: point(), button: args.button ?? 'left', count: args.count ?? 1 };
    case 'drag':
      return { action, at: point(), to: point('to_x', 'to_y') };
    case 'scroll': {
      const notches = args.count ?? 3;
      const ways = {
        up: [0, -notches],
        down: [0, notches],
        left: [-notches, 0],
        right: [notches, 0],
      } as const;
      const [right, down] = ways[needed('direction')];
      return { action, at: point(), right, down };
    }
    case 'key':
      return { action, keys: parseKeys(needed('key')) };
    case 'type': {
      const text = needed('text').replace(/\r\n?/g, '\n');
      if (/[^\P{Cc}\n\t]/u.test(text))
        throw new ToolError('The text has control characters. Use the key action.');
      // macOS types other letters wrongly, and X11 loses them when the program in front is busy.
      if (platform !== 'win32' && /\P{ASCII}/u.test(text))
        throw new ToolError(
          'This system types only ASCII. Write the text with clipboard, and press the keys to paste.',
        );
      return { action, text };
    }
  }
}
