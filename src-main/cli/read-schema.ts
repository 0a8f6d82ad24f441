import { resolve } from 'node:path';
import { UserError } from '../../core/errors/user-error';
import { parseLooseJson } from '../../core/files/data-file';
import { readText } from '../../core/files/text-file';
import { compileSchema, type OutputSchema } from '../../core/tools/output-schema';
import { usageError } from './exit-code';

const MAX_MEGABYTES = 1;

/** The file of `--schema`, in any encoding. Whatever is wrong with it is a mistake of usage. */
export async function readSchema(file: string): Promise<OutputSchema> {
  const name = resolve(file);
  const text = await readText(name, MAX_MEGABYTES).catch((error: unknown) => {
    if (error instanceof UserError) error.problem.remedy = 'settings';
    throw error;
  });
  if (text === undefined) throw usageError('schema.missing', { name });

  return compileSchema((await parseLooseJson(text, name)).data, name);
}
