import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { bytesWithin } from '../../agent/token-budget';
import { perTurn } from '../../agent/turn';
import { refuseBannedMode } from '../../config/other-agents/mode-limits';
import { hideKeys } from '../../model/providers';
import { clipBytes } from '../../workspace/bounded-text';
import { findClaudeMemory } from './claude-memory';

/** The share of the window, and the most bytes, for the index of Claude Code's memory. */
const INDEX_ROOM = [0.05, 25_000] as const;

/** Reads Claude Code's memory of a project, and says what became of other agents' settings and rules. */
export function otherAgents(services: Services): Feature {
  const memoryOf = perTurn((turn) => findClaudeMemory(turn, services));

  return {
    beforeTurn(turn) {
      if (!turn.delegation) refuseBannedMode(turn, turn.session.state.mode);
    },

    async promptSections(turn) {
      const memory = turn.delegation ? undefined : await memoryOf(turn);
      if (!memory?.index) return [];

      const index = hideKeys(memory.index, turn.keys);
      return [
        `Notes that Claude Code kept on this project. They may be out of date. The files that they name are in ${memory.folder}: read one when it matters, and change none.\n${clipBytes(index, bytesWithin(turn.window, ...INDEX_ROOM))}`,
      ];
    },

    async readableFolders(turn) {
      const memory = await memoryOf(turn);
      return memory?.index ? [memory.folder] : [];
    },

    inspect: async (settings) => (await import('./states')).statesOf(settings, services),
  };
}
