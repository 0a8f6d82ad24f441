import type { Reply } from '../../support/model-server';

const CART = `export function total(items, discount = 0) {
  const sum = items.reduce((n, item) => n + item.price, 0);
  return Math.round(sum * (1 - discount));
}
`;

const [BROKEN, FIXED] = ['n + item.price, 0', 'n + item.price * item.quantity, 0'];

export const FIXED_CART = CART.replace(BROKEN, FIXED);

/** A sample repository with one failing test. */
export const SHOP = {
  '.git/HEAD': 'ref: refs/heads/main\n',
  'AGENTS.md': 'Prices are in cents.\n',
  'debug.log': 'total was 250\n',
  'package.json': '{ "name": "shop", "type": "module" }\n',
  'src/cart.js': CART,
  'test/cart.test.js': `import assert from 'node:assert';
import { total } from '../src/cart.js';

assert.equal(total([{ price: 250, quantity: 3 }]), 750);
console.log('1 test passed');
`,
};

export const TASK = 'The cart test fails. Find out why and fix it.';

const WORDS = {
  en: {
    todos: ['Read the cart and its test', 'Fix the total', 'Run the test'],
    look: "I'll read the test and the code that it covers.",
    cause: '`total` adds each price once and **ignores the quantity**, so three items at 250 come to 250.',
    answer: `The test passes now. \`total\` ignored each item's quantity:

\`\`\`js
items.reduce((n, item) => n + item.price * item.quantity, 0);
\`\`\`

You denied removing \`debug.log\`, so it is still there.`,
  },
  zh: {
    todos: ['阅读购物车代码和测试', '修正合计', '运行测试'],
    look: '我先看看测试和它覆盖的代码。',
    cause: '`total` 只把每个单价加了一次，**忽略了数量**，所以 3 件 250 的商品算成了 250。',
    answer: '测试已通过。`total` 之前忽略了每件商品的数量。你拒绝了删除 `debug.log`，所以它还在。',
  },
};

/** Reads, plans, edits, runs the test, and then asks to delete a file, which the user is to deny. */
export function fixTheCart(language: keyof typeof WORDS = 'en'): Reply[] {
  const words = WORDS[language];
  const todos = (done: number) => {
    const statusOf = (index) => (index === done ? 'in_progress' : 'pending');
    const items = words.todos.map((content, index) => ({
      content,
      status: index < done ? 'completed' : statusOf(index),
    }));
    return { name: 'todo_set', args: { todos: items } };
  };

  return [
    {
      text: words.look,
      calls: [
        todos(0),
        { name: 'read_file', args: { file_path: 'test/cart.test.js' } },
        { name: 'read_file', args: { file_path: 'src/cart.js' } },
        { name: 'grep', args: { pattern: 'quantity' } },
      ],
    },
    {
      text: words.cause,
      calls: [
        todos(1),
        { name: 'edit_file', args: { file_path: 'src/cart.js', old_string: BROKEN, new_string: FIXED } },
      ],
    },
    { calls: [todos(2), { name: 'bash', args: { command: 'node test/cart.test.js' } }] },
    {
      calls: [todos(3), { name: 'bash', args: { command: 'rm debug.log' } }],
    },
    { text: words.answer },
  ];
}
