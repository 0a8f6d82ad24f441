import { useEffect } from 'react';
import { dropOtherDrafts, getDraft, putDraft, type DraftKey } from './draft-store';
import { editsBetween, editsIn, isSameKind, withEdits, type Edit } from './edits';

/**
 * A `useState` that outlasts its component and a reload. The component must be an `observer`. Call `clear` on save and on
 * cancel: it leaves what was typed after the render that made it, as during a slow save.
 * What `isSecret` picks is kept in memory only, as keys, tokens and headers must be.
 */
export function useDraft<Value>(
  key: DraftKey,
  initial: Value,
  isSecret?: (value: Value) => boolean,
): [value: Value, set: (value: Value) => void, clear: () => void] {
  const stored = getDraft(key);

  return [
    stored !== undefined && isSameKind(initial, stored) ? (stored as Value) : initial,
    (value) => putDraft(key, value === initial ? undefined : value, isSecret?.(value) ? 'secret' : 'plain'),
    () => {
      if (getDraft(key) === stored) putDraft(key, undefined);
    },
  ];
}

/**
 * `useDraft` for a form of several fields. It holds only the fields that the user has changed, and shows them over `saved`
 * as that is now. So an old draft cannot undo what was changed elsewhere meanwhile.
 */
export function useEdits<Form extends object>(
  key: DraftKey,
  saved: Form,
  isSecret: (edit: Edit) => boolean = () => false,
): [form: Form, change: (changes: Partial<Form>) => void, clear: () => void, edits: Edit[]] {
  const plainKey = [...key, 'edits'];
  const secretKey = [...key, 'secrets'];
  const read = (): Edit[] => [...editsIn(getDraft(plainKey)), ...editsIn(getDraft(secretKey))];

  const write = (edits: Edit[]): void => {
    const secret = edits.filter(isSecret);
    const plain = edits.filter((edit) => !secret.includes(edit));
    putDraft(plainKey, plain.length > 0 ? plain : undefined);
    putDraft(secretKey, secret.length > 0 ? secret : undefined, 'secret');
  };

  const edits = read();
  return [
    withEdits(saved, edits),
    (changes) => write(editsBetween(saved, { ...withEdits(saved, read()), ...changes })),
    () => write(read().filter((edit) => !edits.includes(edit))),
    edits,
  ];
}

/** Drops the drafts of a list's subjects once they are gone, whoever deleted them. Give no ids while the list is unknown. */
export function useDraftsOf(list: DraftKey, ids: string[] | undefined): void {
  const wanted = JSON.stringify([list, ids]);

  useEffect(() => {
    const [under, existing] = JSON.parse(wanted) as [DraftKey, string[] | null];
    if (existing) dropOtherDrafts(under, existing);
  }, [wanted]);
}

/** An address can carry a password before its host, or a key in its query. */
export function mayHoldKey(address: unknown): boolean {
  return typeof address === 'string' && /[@?]/.test(address);
}

/** For a field that the user has named, such as a workflow's input. */
export function isNamedLikeKey(name: string): boolean {
  return /key(?!word)|token|secret|passw|credential|密[钥码]|令牌/i.test(name);
}
