import { expect, test } from 'vitest';
import { plain } from '../../../../resources/translations';
import { Composer } from '../../../../src-main/cli/tui/composer';
import { layOut, textOf } from '../../../../src-main/cli/tui/draft';

function setUp() {
  const sent: string[] = [];
  const action = { kind: 'action' as const, description: plain('') };
  const composer = new Composer({
    commands: () => [
      { ...action, name: 'model' },
      {
        ...action,
        name: 'mode',
        argument: plain('name'),
        needsArgument: true,
        choices: { plan: plain(''), edits: plain('') },
      },
    ],
    submit: (text) => sent.push(text),
    goOn: () => sent.push('(go on)'),
    leave: () => sent.push('(leave)'),
    takeBack: () => false,
    stop: () => false,
    changed: () => {},
  });

  /** Keys go in angle brackets. */
  const type = (...inputs: string[]) => {
    for (const input of inputs)
      composer.take(input.startsWith('<') ? { key: input.slice(1, -1) } : { text: input });
  };
  return { composer, sent, type };
}

test.each([
  [['a👨‍👩‍👧b', '<left>', '<backspace>'], 'ab'],
  [['one two', '<ctrl+w>', '<home>', '<delete>'], 'ne '],
  [['中文', '<enter>', 'ab', '<up>', '|'], '中|文\nab'],
  [['a\\', '<return>', 'b', '<alt+return>', 'c', '<ctrl+u>'], 'a\nb\n'],
  [['gone', '<ctrl+c>', 'ab', '<left>', '<ctrl+d>'], 'a'],
])('the keys %j leave %j, and send nothing', (inputs, text) => {
  const { composer, sent, type } = setUp();
  type(...inputs);
  expect([textOf(composer.draft), sent]).toEqual([text, []]);
});

test('going through the history and back loses no draft', () => {
  const { composer, type } = setUp();
  type('first', '<return>', 'two\nlines', '<return>', 'unsent', '<up>', '<up>', '<up>');
  expect(textOf(composer.draft)).toBe('first');

  type('<down>', '<down>');
  expect(textOf(composer.draft)).toBe('unsent');
});

test('the menu prefers the exact name, waits for an argument that is needed, and leaves a path alone', () => {
  const { sent, type } = setUp();
  type('/mode', '<return>', '<down>', '<return>', '/mo', '<tab>', '<return>', '/etc/hosts', '<return>');
  expect(sent).toEqual(['/mode edits', '/model', '/etc/hosts']);
});

test('a question does not take the rest of a message that is being typed', async () => {
  const { composer, type } = setUp();
  type('pl');
  const answer = composer.ask('Allow?');
  type('a', 'y');

  await expect.poll(() => composer.asked, { timeout: 20_000 }).toBeDefined();
  type('n', '<return>');
  expect([await answer, textOf(composer.draft)]).toEqual(['n', 'play']);
});

test('an answer that the engine would refuse is kept for shortening', () => {
  const { composer, type } = setUp();
  void composer.ask('Which?');
  type('x'.repeat(10_001), '<return>');
  expect(composer.isAnswerTooLong).toBe(true);
});

test('the cursor is placed by width, and stays in view in a long draft', () => {
  expect(layOut({ before: 'a中文中', after: '文' }, 6, 5)).toEqual({ rows: ['a中文', '中文'], x: 2, y: 1 });
  expect(layOut({ before: `${'line\n'.repeat(200_000)}end`, after: '' }, 20, 2)).toEqual({
    rows: ['line', 'end'],
    x: 3,
    y: 1,
  });
});

test('/exit and /quit leave, also from the menu, and with more words they are a message', () => {
  const { sent, type } = setUp();
  for (const text of ['/exit', '/QUIT ', '/q', '/exit codes are wrong']) type(text, '<return>');
  expect(sent).toEqual(['(leave)', '(leave)', '(leave)', '/exit codes are wrong']);
});
