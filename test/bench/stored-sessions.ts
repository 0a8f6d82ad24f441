import { encodeEvent, HEADER } from '../../core/session/log-format';
import { writeFiles } from '../support/scratch';

const USAGE = { input: 100, output: 20, cacheRead: 0, cacheWrite: 0 };

/** Writes a finished session of so many messages, half of them the user's. */
export function storeSession(home: string, id: string, messages: number, workspace: string | null = null) {
  const events: any[] = [{ type: 'session.changed', title: id, workspace }];

  for (let turn = 1; turn <= messages / 2; turn++) {
    const text = `Answer ${turn} of ${id}.\n\nThe **total** is in \`cart.js\`:\n\n- one point\n- another point`;
    events.push(
      { type: 'turn.started', turn, text: `Question ${turn}` },
      { type: 'step.started', turn, step: turn, provider: 'bench', model: 'test-model' },
      {
        type: 'step.replied',
        turn,
        step: turn,
        blocks: [{ type: 'text', text }],
        stop: { reason: 'done', raw: 'stop' },
        usage: USAGE,
      },
      { type: 'turn.ended', turn, outcome: 'answered' },
    );
  }
  const lines = events.map((event, index) => encodeEvent(event, index + 1, Date.now()));
  writeFiles(home, { [`sessions/${id}/log.jsonl`]: HEADER + lines.join('') });
}
