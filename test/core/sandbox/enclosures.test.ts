import { expect, test } from 'vitest';
import { Enclosures } from '../../../core/sandbox/enclosures';

function setUp(failures = 0) {
  const opened = [];
  const enclosures = new Enclosures(async () => {
    if (failures-- > 0) throw new Error('no network');
    const enclosure = {
      proxyPort: 1,
      isOpen: true,
      wrap: undefined,
      close: async () => void (enclosure.isOpen = false),
    };
    opened.push(enclosure);
    return enclosure;
  });
  return { enclosures, opened };
}

test('commands that start together share an enclosure, and the last to leave closes it', async () => {
  const { enclosures, opened } = setUp();
  const [first, second] = await Promise.all([enclosures.enter('one'), enclosures.enter('one')]);

  await first.leave();
  expect(opened).toMatchObject([{ isOpen: true }]);
  await second.leave();
  expect(opened).toMatchObject([{ isOpen: false }]);
});

test('one that failed to open, or has broken down, is replaced', async () => {
  const { enclosures, opened } = setUp(1);
  await expect(enclosures.enter('one')).rejects.toThrow('no network');

  const old = await enclosures.enter('one');
  opened[0].isOpen = false;
  const fresh = await enclosures.enter('one');
  await old.leave();

  expect((await enclosures.enter('one')).enclosure).toBe(fresh.enclosure);
  expect(opened).toMatchObject([{ isOpen: false }, { isOpen: true }]);
});
