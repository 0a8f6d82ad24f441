import { proposal, summary } from '../../support/discovery-replies';

export const PRICE =
  'export function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item.price;\n  return sum;\n}\n';

/** A run that fixes `price.js`, and is denied one command while it still only reads. */
export const fixesThePrice = () => [
  {
    calls: [
      { name: 'read_file', args: { file_path: 'price.js' } },
      { name: 'bash', args: { command: 'npm test' } },
    ],
  },
  proposal(
    'Count quantities in the total',
    '`total` in `price.js` ignores `quantity`, so two of an item cost as much as one.',
  ),
  {
    calls: [
      {
        name: 'edit_file',
        args: { file_path: 'price.js', old_string: 'item.price;', new_string: 'item.price * item.quantity;' },
      },
    ],
  },
  summary('Each price is now multiplied by its quantity.', 'Read the callers. The tests could not be run.'),
];
