import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { defineTool, ToolError } from './tool';

export const currentTime = defineTool({
  name: 'current_time',
  description: "Tell the current date and time, in the user's time zone or another.",
  schema: z.object({ timezone: z.string().optional().describe('An IANA name, such as Asia/Shanghai') }),
  isParallel: true,
  label: phrase('tool.current_time'),
  subject: ({ timezone }) => timezone ?? '',
  effects: () => ({}),

  run({ timezone }) {
    const now = new Date();
    const format = formatFor(timezone || undefined);
    return { output: `${format.format(now)} (${format.resolvedOptions().timeZone})\n${now.toISOString()}` };
  },
});

function formatFor(timeZone: string | undefined): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeStyle: 'long', timeZone });
  } catch {
    throw new ToolError(`"${timeZone}" is not a time zone. Use an IANA name, such as Europe/Paris.`);
  }
}
