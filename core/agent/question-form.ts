import { z } from 'zod';
import { detailed, phrase, type Detail, type Phrase } from '../../resources/translations';
import { UserError } from '../errors/user-error';

export const MAX_ANSWER = 10_000;

export const formValueSchema = z.union([
  z.string().max(MAX_ANSWER),
  z.number(),
  z.boolean(),
  z.array(z.string()),
]);
export type FormValue = z.infer<typeof formValueSchema>;

const fieldSchema = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string().optional(),
  kind: z.enum([
    'text',
    'email',
    'uri',
    'date',
    'date-time',
    'number',
    'integer',
    'boolean',
    'one',
    'several',
  ]),
  isRequired: z.boolean(),
  isSecret: z.boolean().optional().describe('A password or a key: do not show or keep what is typed'),
  default: formValueSchema.optional(),
  min: z.number().optional().describe('The least value, length or number of choices'),
  max: z.number().optional(),
  choices: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
});
export type FormField = z.infer<typeof fieldSchema>;

/** What a program asks of the user: to fill in fields, or to open a page. With neither, it asks for a yes or a no. */
export const formSchema = z.object({
  asker: z.string().describe('The MCP server that asks, and gets the answer'),
  fields: z.array(fieldSchema),
  url: z.url({ protocol: /^https?$/ }).optional(),
});
export type Form = z.infer<typeof formSchema>;

const FORMATS: Partial<Record<FormField['kind'], (text: string) => boolean>> = {
  email: (text) => /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(text),
  uri: (text) => !/\s/.test(text) && z.url().safeParse(text).success,
  date: (text) => z.iso.date().safeParse(text).success,
  'date-time': (text) => z.iso.datetime({ offset: true }).safeParse(text).success,
};

/** The values to send. A field that is left out gets its default, and an empty one is not sent. */
export function checkedValues(
  { fields }: Form,
  given: Record<string, FormValue> = {},
): Record<string, FormValue> {
  const values: [string, FormValue][] = [];
  const faults: Detail[] = [];

  for (const field of fields) {
    const { value, fault } = checkField(
      field,
      Object.hasOwn(given, field.name) ? given[field.name] : undefined,
    );
    // `field` lets a window show the fault beside its control.
    if (fault)
      faults.push({ key: fault.key, values: { ...fault.values, field: field.name }, about: field.title });
    else if (value !== undefined) values.push([field.name, value]);
  }
  if (faults.length > 0) throw UserError.of({ message: detailed('form.invalid', faults), remedy: 'retry' });
  return Object.fromEntries(values);
}

export function checkField(
  field: FormField,
  given: FormValue | undefined,
): { value?: FormValue; fault?: Phrase } {
  const raw = given ?? field.default;
  const isBlank = raw === undefined || (raw === '' && !field.choices?.some(({ value }) => value === ''));
  if (isBlank) return field.isRequired ? { fault: phrase('form.required') } : {};
  if (Array.isArray(raw) && raw.length === 0 && field.min && !field.isRequired) return {};

  const value = valueOf(field, raw);
  if (value === undefined) return { fault: phrase(`form.expects.${field.kind}`) };

  const { min = -Infinity, max = Infinity } = field;
  const [unit, size] = sizeOf(value);
  if (size < min) return { fault: phrase(`form.min.${unit}`, { min }) };
  return size > max ? { fault: phrase(`form.max.${unit}`, { max }) } : { value };
}

function valueOf({ kind, choices = [] }: FormField, raw: FormValue): FormValue | undefined {
  const isOffered = (one: unknown): boolean => choices.some(({ value }) => value === one);

  if (kind === 'boolean') return typeof raw === 'boolean' ? raw : undefined;
  if (kind === 'one') return isOffered(raw) ? raw : undefined;
  if (kind === 'several') return Array.isArray(raw) && raw.every(isOffered) ? [...new Set(raw)] : undefined;

  if (kind === 'number' || kind === 'integer') {
    // A Chinese input method types wide digits.
    const text = typeof raw === 'object' ? '' : String(raw).normalize('NFKC').trim();
    const number = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
    return (kind === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number)) ? number : undefined;
  }

  if (typeof raw !== 'string') return undefined;
  if (kind === 'text') return raw;
  const text = kind === 'date-time' ? withZone(raw.trim()) : raw.trim();
  return FORMATS[kind]?.(text) ? text : undefined;
}

/** People write `2026-03-01 14:30`, and mean their own time. */
function withZone(text: string): string {
  const local = text.replace(' ', 'T');
  const isLocal = /:\d\d$/.test(local) && !/[-+]\d\d:\d\d$/.test(local);
  return isLocal && z.iso.datetime({ local: true }).safeParse(local).success
    ? new Date(local).toISOString()
    : text;
}

function sizeOf(value: FormValue): [unit: 'value' | 'length' | 'count', size: number] {
  if (typeof value === 'string') return ['length', Array.from(value).length];
  return Array.isArray(value) ? ['count', value.length] : ['value', Number(value)];
}
