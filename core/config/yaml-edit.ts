import { isMap, isNode, isScalar, isSeq, YAMLMap, type Document } from 'yaml';

/** Sets the value at a key path, or with `undefined` removes it. No comment on the way is lost. */
export function editDocument(document: Document, keys: string[], value: unknown): void {
  if (value === undefined) return remove(document, keys);

  if (!isMap(document.contents)) {
    document.contents = mapInPlaceOf(document.contents);
    document.set('version', 1);
  }
  for (let depth = 1; depth < keys.length; depth++) {
    const path = keys.slice(0, depth);
    const node = document.getIn(path, true);
    if (!isMap(node)) document.setIn(path, mapInPlaceOf(node));
  }

  const list = document.getIn(keys, true);
  if (!isSeq(list) || !Array.isArray(value)) return document.setIn(keys, value);

  // An item that stays keeps its node, and with it its comments.
  const { items } = list;
  list.items = value.map(
    (item: unknown) =>
      items.find((node) => isScalar(node) && node.value === item) ?? document.createNode(item),
  );
}

/** The comments near an empty value belong to it, and would go with it. */
function mapInPlaceOf(blank: unknown): YAMLMap {
  const map = new YAMLMap();
  if (isNode(blank)) map.commentBefore = joinComments(blank.commentBefore, blank.comment);
  return map;
}

function remove(document: Document, keys: string[]): void {
  const parent = document.getIn(keys.slice(0, -1), true);
  if (!isMap(parent)) return;

  const index = parent.items.findIndex((pair) => String(pair.key) === keys.at(-1));
  if (index === -1) return;

  // The comment above a key may speak of more than that key, so it stays.
  const [removed] = parent.items.splice(index, 1);
  const comment = isNode(removed?.key) ? removed.key.commentBefore : undefined;
  const next = parent.items[index]?.key;

  if (isNode(next)) next.commentBefore = joinComments(comment, next.commentBefore);
  else parent.comment = joinComments(comment, parent.comment);
}

function joinComments(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}
