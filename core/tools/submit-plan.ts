import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { defineTool, ToolError } from './tool';

/** Several pages. Nobody reviews more. */
const MAX_PLAN = 50_000;

/** The gate does the work: it shows the plan, and on a yes it changes the mode. */
export const submitPlan = defineTool({
  name: 'submit_plan',
  isLasting: true,
  description: 'In plan mode, put the finished plan to the user, who accepts it or sends it back.',
  schema: z.object({ plan: z.string().trim().min(1).max(MAX_PLAN).describe('In Markdown') }),
  isRootOnly: true,
  isSetUp: (_, { state }) => state.mode === 'plan',
  label: phrase('tool.submit_plan'),
  view: 'plan',
  subject: ({ plan }) => plan.replace(/^#+\s*|\n[^]*/g, ''),

  effects({ plan }, _, { state }) {
    if (state.mode !== 'plan') throw new ToolError('This session is not in plan mode. Go on with the work.');
    return { plan };
  },
  run: () => ({ output: 'The user accepted the plan. Carry it out now.' }),
});
