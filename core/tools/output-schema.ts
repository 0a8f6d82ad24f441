import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { z } from 'zod';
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

  const ajv = (await loadValidator(dialect, json))();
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

/**
 * Checks the arguments of a tool from outside. It is compiled on first use, since a server may have hundreds.
 * Where that fails, any object passes, and the tool is left to judge.
 */
export async function argumentsSchema(
  parameters: Record<string, unknown>,
): Promise<z.ZodType<Record<string, unknown>>> {
  const { $schema: dialect, $async: _async, ...rules } = parameters;
  const json = JSON.stringify(rules);
  const validator = await loadValidator(dialect, json);

  const compile = (): ValidateFunction | null => {
    try {
      return json.length > MAX_LENGTH ? null : validator().compile(rules);
    } catch {
      return null;
    }
  };
  let fits: ValidateFunction | null | undefined;

  return z.record(z.string(), z.unknown()).superRefine((value, context) => {
    if (fits === undefined) fits = compile();
    for (const error of !fits || fits(value) ? [] : (fits.errors ?? [])) {
      const [fault = ''] = describe([error], value);
      const [, path = '', message = fault] = /^\$\.(.*?): ([^]*)$/.exec(fault) ?? [];
      const expected: unknown = error.params.type;

      if (expected === 'array' || expected === 'object')
        context.addIssue({ code: 'invalid_type', expected, path: [path], message });
      else context.addIssue({ code: 'custom', path: path ? [path] : [], message });
    }
  });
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
async function loadValidator(dialect: unknown, json: string): Promise<() => Ajv> {
  const options = {
    strict: false,
    allErrors: true,
    logger: false,
    ownProperties: true,
    code: { regExp },
  } as const;
  const isOlder =
    typeof dialect === 'string' && dialect ? !dialect.includes('2020-12') : json.includes('"items":[');

  const Validator = isOlder
    ? (await import('ajv/dist/2019.js')).Ajv2019
    : (await import('ajv/dist/2020.js')).Ajv2020;
  const { fullFormats } = await import('ajv-formats/dist/formats.js');

  // `id` is draft 4's word for `$id`, which Ajv would refuse.
  return () => new Validator({ ...options, formats: fullFormats }).removeKeyword('id');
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
