import { isObject } from '../../../model/json';
import { compileSchema, type OutputSchema } from '../../../tools/output-schema';
import type { PortType } from '../format';
import type { Values } from '../values';

const SCHEMAS: Record<PortType, object> = {
  text: { type: 'string' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  list: { type: 'array' },
  object: { type: 'object' },
  any: {},
};

/** The schema of an object with each of the outputs that a node declares. */
export function outputShape(declared: Values, node: string): Promise<OutputSchema> {
  const properties = Object.fromEntries(
    Object.entries(declared).map(([name, each]) => [name, isObject(each) ? each : SCHEMAS[each as PortType]]),
  );
  return compileSchema({ type: 'object', properties, required: Object.keys(declared) }, node);
}
