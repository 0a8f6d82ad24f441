import { z } from 'zod';
import { phrase } from '../../../../resources/translations';
import { UserError } from '../../../errors/user-error';
import { MEGABYTE } from '../../../files/text-file';
import { isObject, parseJson } from '../../../model/json';
import type { CodeSandbox } from '../../../sandbox/code-sandbox';
import { defineTool, type Tool } from '../../../tools/tool';
import type { Steps } from '../steps';
import { MAX_VALUE_BYTES, tooLarge } from '../values';
import { outputShape } from './output-shape';

export const CODE_LIMITS = { memoryBytes: 128 * MEGABYTE, resultLength: MAX_VALUE_BYTES };

const CALLER = "(run, inputs) => JSON.stringify(run(inputs)) ?? 'null'";

export function codeTool(sandbox: CodeSandbox, steps: Steps): Tool {
  return defineTool({
    name: 'run_code',
    description: 'Run JavaScript that can reach nothing but its inputs.',
    schema: z.object({
      description: z.string(),
      code: z.string(),
      seconds: z.number().positive(),
      outputs: z.record(z.string(), z.unknown()).default({}),
    }),
    label: phrase('tool.run_code'),
    subject: ({ description }) => description,
    effects: () => ({}),

    async run({ description, code, seconds, outputs }, { ids, signal }) {
      const { when: _when, ...inputs } = steps.callOf(ids.call).values;
      const [parameters, input] = [`{${Object.keys(inputs).join()}}`, JSON.stringify(inputs)];
      const answer = await sandbox.run({ code, parameters, caller: CALLER, input, seconds }, signal);
      if ('isLate' in answer) throw new UserError('node.timedOut', { seconds });
      if ('error' in answer) throw new UserError('node.codeThrew', { detail: answer.error });
      if ('isTooLarge' in answer) throw tooLarge();

      const output = answer.json;
      const data = parseJson(output);

      // Plain types are checked for every node. Only an output that is declared by a schema needs more.
      const needsSchema = Object.values(outputs).some(isObject);
      const faults = needsSchema ? (await outputShape(outputs, description)).faultsOf(data) : [];
      if (faults.length > 0) throw new UserError('node.codeThrew', { detail: faults.join('; ') });
      return { output, data };
    },
  });
}
