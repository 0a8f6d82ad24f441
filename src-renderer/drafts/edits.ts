type Fields = Record<string, unknown>;

/** A field that the user has changed, or with `part` one entry of it. With no value, it was removed. */
export interface Edit {
  field: string;
  part?: string;
  value?: unknown;
}

/** What lies deeper than a part, such as a model and its provider, only makes sense whole. So does a list. */
export function editsBetween(saved: object, edited: object): Edit[] {
  return differences(saved, edited).flatMap(([field, before, value]): Edit[] =>
    isFields(before) && isFields(value)
      ? differences(before, value).map(([part, , inner]) => ({ field, part, value: inner }))
      : [{ field, value }],
  );
}

/** An edit that does not fit the form, as a damaged one may not, is passed over. */
export function withEdits<Form extends object>(saved: Form, edits: Edit[]): Form {
  const form = new Map<string, unknown>(Object.entries(saved));

  for (const { field, part, value } of edits) {
    const before = form.get(field);
    if (part !== undefined) form.set(field, { ...(isFields(before) && before), [part]: value });
    else if (isSameKind(before, value)) form.set(field, value);
  }
  return Object.fromEntries(form) as Form;
}

export function editsIn(stored: unknown): Edit[] {
  return Array.isArray(stored) ? stored.filter((edit) => typeof edit?.field === 'string') : [];
}

/** Nothing is known of the kind of a value that is missing. */
export function isSameKind(one: unknown, other: unknown): boolean {
  if ([one, other].some((value) => value === undefined || value === null)) return true;
  return typeof one === typeof other && Array.isArray(one) === Array.isArray(other);
}

function differences(before: object, after: object): [string, unknown, unknown][] {
  const [earlier, later] = [new Map(Object.entries(before)), new Map(Object.entries(after))];

  return Object.keys({ ...before, ...after })
    .map((name): [string, unknown, unknown] => [name, earlier.get(name), later.get(name)])
    .filter(([, one, other]) => JSON.stringify(one) !== JSON.stringify(other));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
