import type { Ajv, ErrorObject } from 'ajv';
import { errorText, UserError } from '../errors/user-error';
import { isObject } from '../model/json';
import { clip } from '../workspace/bounded-text';

/** The model reads the whole schema, and compiling it blocks the process. */
const MAX_LENGTH = 50_000;

const MAX_FAULTS = 10;
const MAX_FAULT_LENGTH = 300;

/** Keywords that say nothing about a value. Any JSON file might have them. */
const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'definitions', '$defs']);

/** A caller's JSON Schema, ready for use. */
export interface OutputSchema {
  json: string;
  /** Whether only an object fits, which can then be a call's arguments as it is. */
  wantsObject: boolean;
  /** What is wrong with a value, each with its JSON path. One that fits has nothing. */
  faultsOf: (value: unknown) => string[];
}

/** Throws a `UserError` that calls the schema by `name` where it cannot be used. It fetches no reference. */
export async function compileSchema(schema: unknown, name: string): Promise<OutputSchema> {
  const refusal = (detail: string): UserError =>
    new UserError('schema.invalid', { name, detail: clip(detail, MAX_FAULT_LENGTH) }, 'settings');
  if (!isObject(schema)) throw new UserError('schema.notSchema', { name }, 'settings');

  // The dialect is chosen here, and `$async` would make every value pass.
  const { $schema: dialect, $async: _async, ...rules } = schema;
  const json = JSON.stringify(rules);
  if (json.length > MAX_LENGTH)
    throw new UserError('schema.tooLong', { name, limit: MAX_LENGTH }, 'settings');

  const ajv = await validatorFor(typeof dialect === 'string' ? dialect : '', json);
  const keys = Object.keys(rules).filter((key) => !ANNOTATIONS.has(key));
  // An example of the answer is a valid schema, and one that accepts anything.
  if (keys.length > 0 && !keys.some((key) => ajv.getKeyword(key)))
    throw new UserError('schema.notSchema', { name }, 'settings');

  try {
    if (!ajv.validateSchema(rules)) throw new Error(describe(ajv.errors, rules)[0]);

    const fits = ajv.compile(rules);
    return {
      json,
      wantsObject: rules.type === 'object',
      faultsOf: (value) => (fits(value) ? [] : describe(fits.errors, value)),
    };
  } catch (error) {
    throw refusal(errorText(error));
  }
}

/** Patterns written for other languages have escapes, such as `\-`, that JavaScript's Unicode mode refuses. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

// Ajv wants this for generating source files, which we never ask of it.
regExp.code = 'new RegExp';

/** A schema that names no dialect is of the latest, unless it writes tuples as the older ones do. */
async function validatorFor(dialect: string, json: string): Promise<Ajv> {
  const options = {
    strict: false,
    allErrors: true,
    logger: false,
    ownProperties: true,
    code: { regExp },
  } as const;
  const isOlder = dialect ? !dialect.includes('2020-12') : json.includes('"items":[');

  const ajv = isOlder
    ? new (await import('ajv/dist/2019.js')).Ajv2019(options)
    : new (await import('ajv/dist/2020.js')).Ajv2020(options);
  const { fullFormats } = await import('ajv-formats/dist/formats.js');
  for (const [name, format] of Object.entries(fullFormats)) ajv.addFormat(name, format);

  // Draft 4's word for `$id`, which Ajv would refuse.
  return ajv.removeKeyword('id');
}

function describe(errors: ErrorObject[] | null | undefined, value: unknown): string[] {
  const lines = (errors ?? []).slice(0, MAX_FAULTS).map(({ instancePath, message, params }) => {
    const property: unknown =
      params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
    const allowed: unknown = params.allowedValues ?? params.allowedValue;

    const path = pathOf(instancePath, value) + (typeof property === 'string' ? `.${property}` : '');
    const choices = allowed === undefined ? '' : ` ${JSON.stringify(allowed)}`;
    return clip(`${path}: ${message}${choices}`, MAX_FAULT_LENGTH);
  });
  return [...new Set(lines)];
}

/** Turns the pointer `/items/0/name` into `$.items[0].name`. */
function pathOf(pointer: string, root: unknown): string {
  let path = '$';
  let value = root;

  for (const escaped of pointer.split('/').slice(1)) {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    path += Array.isArray(value) ? `[${key}]` : `.${key}`;
    value = (value as Record<string, unknown> | undefined)?.[key];
  }
  return path;
}
