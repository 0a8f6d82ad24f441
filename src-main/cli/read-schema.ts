import { resolve } from 'node:path';
import { errorText, UserError } from '../../core/errors/user-error';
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

  let schema: unknown;
  try {
    schema = JSON.parse(text);
  } catch (error) {
    throw usageError('schema.notJson', { name, detail: errorText(error) });
  }
  return compileSchema(schema, name);
}
