import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { editDocument } from '../../../core/config/yaml-edit';

test('the items that stay in an edited list keep their comments', () => {
  const document = parseDocument('hosts:\n  - a.test # ours\n  - b.test\n');
  editDocument(document, ['hosts'], ['a.test', 'c.test']);

  expect(String(document)).toBe('hosts:\n  - a.test # ours\n  - c.test\n');
});
