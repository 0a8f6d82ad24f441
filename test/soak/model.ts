import type { Reply, SeenRequest } from '../support/model-server';

const call = (name: string, args: object): Reply => ({ calls: [{ name, args }] });
const PROSE = 'A sentence of an ordinary answer. '.repeat(30);

/** The steps of each kind of turn. `name` belongs to one session. */
const TURNS: Record<string, (name: string) => Reply[]> = {
  files: (name) => [
    call('write_file', { file_path: `${name}.txt`, content: `first\n${PROSE}` }),
    call('edit_file', { file_path: `${name}.txt`, old_string: 'first', new_string: 'second' }),
    {
      calls: [
        ...call('read_file', { file_path: 'big.txt' }).calls,
        ...call('grep', { pattern: 'second' }).calls,
      ],
    },
  ],
  command: (name) => [call('bash', { command: `seq 2000; rm -f ${name}.txt` })],
  task: () => [call('bash', { command: 'seq 5000; sleep 600', run_in_background: true })],
  subagent: (name) => [call('agent', { description: 'Look', prompt: `soak:look:${name}` })],
  look: () => [call('read_file', { file_path: 'big.txt' })],
  mcp: () => [call('mcp__scripted__echo', { text: PROSE })],
  // The server's process is killed while this call waits for it.
  kill: () => [call('mcp__scripted__hang', {})],
  hook: () => [call('list_directory', {})],
  stop: () => [call('bash', { command: 'sleep 600' })],
  cut: () => [{ text: PROSE, fault: 'reset' }],
  stall: () => [{ text: PROSE, fault: 'stall' }],
  429: () => [{ status: 429, headers: { 'retry-after': '0' } }],
  500: () => [{ status: 500 }],
};

export const KINDS = Object.keys(TURNS).filter((kind) => kind !== 'look');

/** A model that plays the turn which the latest `soak:KIND:NAME` in a request names, and then answers. */
export function soakModel() {
  const asked = new Map<string, number>();

  return ({ text }: SeenRequest): Reply => {
    const [order, kind, name] = [...text.matchAll(/soak:(\w+):(\w+)/g)].at(-1);
    const step = asked.get(order) ?? 0;
    asked.set(order, step + 1);
    return TURNS[kind](name)[step] ?? { text: PROSE };
  };
}
