import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { callWrite } from './cli';
import type { ModelServer } from './model-server';
import { readEvents } from './read-events';

/** One way into the engine, used as its own kind of client would. Each method waits for what it needs. */
export interface FrontEnd {
  /** The first message starts a session in the project, in normal mode. It does not wait for the answer. */
  send(text: string): Promise<unknown>;
  /** Waits for an approval that names the file, and answers it. */
  answer(file: string, decision: 'allow' | 'deny'): Promise<unknown>;
  /** Waits until the client has been shown the text. */
  sees(text: string): Promise<unknown>;
  stop(): Promise<unknown>;
  /** Leaves, and comes back to the same session as a client that has just started. */
  resume(): Promise<unknown>;
}

/** The journey that every front end must pass: a task, a denial, an approval, a stop and a resume. */
export async function walkThrough(
  frontEnd: FrontEnd,
  { server, home, project }: { server: ModelServer; home: string; project: string },
) {
  const events = (type: string) => {
    const ids = readdirSync(join(home, 'sessions')).filter((id) => existsSync(logOf(id)));
    expect(ids).toHaveLength(1);
    return readEvents(logOf(ids[0])).filter((event) => event.type === type);
  };
  const logOf = (id: string) => join(home, 'sessions', id, 'log.jsonl');
  const outcomesAre = (...outcomes: string[]) =>
    eventually(() => expect(events('turn.ended').map(({ outcome }) => outcome)).toEqual(outcomes));

  // Two edits of one step are one question, which must name the second file too.
  const both = { calls: [...callWrite('first.txt').calls, ...callWrite('granted.txt', 'granted\n').calls] };
  server.play(callWrite('refused.txt'), both, { text: 'One note is saved.' });
  await frontEnd.send('Write two notes');
  await frontEnd.answer('refused.txt', 'deny');
  await frontEnd.answer('granted.txt', 'allow');
  await frontEnd.sees('One note is saved.');
  await outcomesAre('answered');

  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['denied', 'ok', 'ok']);
  expect(existsSync(join(project, 'refused.txt'))).toBe(false);
  expect(readFileSync(join(project, 'granted.txt'), 'utf8')).toBe('granted\n');

  server.play({ text: 'Counting slowly', fault: 'stall' });
  await frontEnd.send('Count for ever');
  await eventually(() => expect(server.requests).toHaveLength(4));
  await frontEnd.stop();
  await outcomesAre('answered', 'stopped');

  await frontEnd.resume();
  server.play({ text: 'Picked up again.' });
  await frontEnd.send('Carry on');
  await frontEnd.sees('Picked up again.');
  await outcomesAre('answered', 'stopped', 'answered');
  expect(server.requests.at(-1).text).toContain('Write two notes');
}

/** Playwright's tests walk the journey too. Vitest's own waiting does not work there, nor does the engine load. */
async function eventually(assertions: () => void) {
  for (const deadline = Date.now() + 15_000; ; await delay(5)) {
    try {
      return assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
