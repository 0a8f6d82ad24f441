import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BodyEncoder } from '../../../core/model/body-encoder';

const item = fc.oneof(fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }), fc.constant('长'.repeat(9000)));

const change = fc.record({
  dropped: fc.oneof(fc.constant(0), fc.nat(30)),
  added: fc.array(item, { maxLength: 20 }),
  model: fc.constantFrom('a', 'a', 'a', 'b'),
  rest: fc.constantFrom({}, { tools: undefined }, { stream: true }),
});

test('however a body differs from the last, its bytes and digest are those of its plain JSON', () => {
  const holds = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const encoder = new BodyEncoder();
    let messages = [];

    for (const { dropped, added, model, rest } of changes) {
      messages = [...structuredClone(messages.slice(0, Math.max(0, messages.length - dropped))), ...added];
      const body = { model, messages, ...rest };
      const { bytes, digest } = encoder.encode(body, 'messages');

      expect(Buffer.from(bytes).toString()).toBe(JSON.stringify(body));
      expect(digest).toBe(createHash('sha256').update(JSON.stringify(body)).digest('hex').slice(0, 16));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 40 });
});

test('a message whose keys have only changed places is encoded again', () => {
  const encoder = new BodyEncoder();
  encoder.encode({ input: [{ a: 1, b: 2 }] }, 'input');

  expect(Buffer.from(encoder.encode({ input: [{ b: 2, a: 1 }] }, 'input').bytes).toString()).toBe(
    '{"input":[{"b":2,"a":1}]}',
  );
});

test('a message cannot be changed once its bytes are kept', () => {
  const messages = [{ content: [{ text: 'first' }] }];
  new BodyEncoder().encode({ messages }, 'messages');

  expect(() => (messages[0].content[0].text = 'changed')).toThrow(TypeError);
  expect(() => messages[0].content.push({ text: 'added' })).toThrow(TypeError);
});

test('a change to the list, or to a copy that stood in for a kept message, is sent', () => {
  const encoder = new BodyEncoder();
  const sent = (messages: object[]) => Buffer.from(encoder.encode({ messages }, 'messages').bytes).toString();
  sent([{ text: 'first' }]);

  const copies = [{ text: 'first' }];
  sent(copies);
  copies[0].text = 'changed';
  expect(sent(copies)).toBe('{"messages":[{"text":"changed"}]}');

  copies[0] = { text: 'replaced' };
  expect(sent(copies)).toBe('{"messages":[{"text":"replaced"}]}');
});
