import type { PortType } from '../../../../core/view-models/types';

/** What was typed for a value. Text that is not JSON is kept as text, so the check names it and nothing is lost. */
export function valueFrom(text: string, type: PortType): unknown {
  if (text === '') return undefined;
  if (type === 'text') return text;

  try {
    const value: unknown = JSON.parse(text);
    // An id with more digits than a number holds must not be rounded.
    const isRounded = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return isRounded ? text : value;
  } catch {
    return text;
  }
}

export function textFor(value: unknown, type: PortType): string {
  if (value === undefined) return '';
  if (typeof value === 'string' && (value === '' || valueFrom(value, type) === value)) return value;
  return JSON.stringify(value, null, type === 'object' ? 2 : undefined);
}
