import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { defineTool } from './tool';

/** The thought is in the call, which the log and the context keep. */
export const think = defineTool({
  name: 'think',
  description: 'Think a step through before you act. It changes nothing.',
  schema: z.object({ thought: z.string().trim().min(1) }),
  isParallel: true,
  label: phrase('tool.think'),
  deed: 'think',
  subject: ({ thought }) => thought,
  effects: () => ({}),
  run: () => ({ output: 'Noted.' }),
});
