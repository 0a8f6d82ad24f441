import { errorText } from '../../errors/user-error';
import { DocumentError } from '../document-error';
import { JOBS } from './jobs';

export type Answer = { value: unknown } | { refusal: string } | { fault: string };

async function answer({ name, input }: { name: keyof typeof JOBS; input: never }): Promise<Answer> {
  try {
    return { value: await JOBS[name](input) };
  } catch (error) {
    return error instanceof DocumentError ? { refusal: error.message } : { fault: errorText(error) };
  }
}

process.on(
  'message',
  (job: Parameters<typeof answer>[0]) => void answer(job).then((result) => process.send?.(result)),
);
process.on('disconnect', () => process.exit());
