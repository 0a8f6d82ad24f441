import type { z } from 'zod';
import { phrase, plain, strings, type Detail, type StringKey } from '../../resources/translations';
import { hintOf } from '../../resources/translations/hints';

type Issue = z.core.$ZodIssue;

/** How zod's own messages start. Any other was written for a person, in the schema. */
const STOCK_MESSAGE = /^(Invalid|Too (small|big)|Unrecognized)/;

const TYPES: Record<string, StringKey | undefined> = {
  string: 'input.text',
  number: 'input.number',
  int: 'input.wholeNumber',
  boolean: 'input.boolean',
  array: 'input.list',
  object: 'input.map',
  record: 'input.map',
};

/** A hint as its phrase. Any other text stays as it is. */
export function inWords(text: string): Detail {
  return hintOf(text) ?? plain(text);
}

/** What is wrong with a value, in words that can be translated. */
export function faultOf(issue: Issue | undefined): Detail {
  if (issue?.code === 'invalid_key' && STOCK_MESSAGE.test(issue.message)) return faultOf(issue.issues[0]);
  if (issue && !STOCK_MESSAGE.test(issue.message)) return inWords(issue.message);

  if (issue?.code === 'invalid_type') {
    const isMissing = issue.message.endsWith('received undefined');
    return phrase(isMissing ? 'input.missing' : (TYPES[issue.expected] ?? 'input.wrong'));
  }
  if (issue?.code === 'too_small') {
    const limit = Number(issue.minimum);
    if (issue.origin === 'string' || issue.origin === 'array')
      return phrase(limit === 1 ? 'input.missing' : 'input.tooShort', { limit });
    return phrase(issue.inclusive ? 'input.atLeast' : 'input.above', { limit });
  }
  if (issue?.code === 'too_big') {
    const key = issue.origin === 'array' ? 'input.tooMany' : 'input.atMost';
    return phrase(issue.origin === 'string' ? 'input.tooLong' : key, { limit: Number(issue.maximum) });
  }
  if (issue?.code === 'invalid_value') return phrase('input.oneOf', { options: issue.values.join(', ') });
  if (issue?.code === 'unrecognized_keys') return phrase('input.unknown', { names: issue.keys.join(', ') });
  return phrase('input.wrong');
}

/** A fault in a file, under the name that the setting has there. */
export function settingFault(issue: Issue | undefined, ...above: string[]): Detail {
  const about = [...above, ...(issue?.path.map(String) ?? [])].join('.');
  return { ...faultOf(issue), ...(about && { about }) };
}

/** A fault in a form or a command, under its field's label. */
export function fieldFault(issue: Issue): Detail {
  const field = issue.path.findLast((key) => typeof key === 'string');
  if (field === undefined) return faultOf(issue);

  const about = field.replace(/(?<=[a-z])[A-Z]/g, ' $&').toLowerCase();
  const label = `label.${field}`;
  return { ...faultOf(issue), about, ...(Object.hasOwn(strings, label) && { label }) };
}
