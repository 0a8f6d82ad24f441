import { z } from 'zod';
import { phrase, type Phrase } from '../../../resources/translations';
import { parseJson } from '../../model/json';
import { callsOf, textOf } from '../../model/protocol';
import { hideKeys } from '../../model/providers';
import type { TurnEnd } from '../../session/events';
import type { OutputSchema } from '../../tools/output-schema';
import { defineTool } from '../../tools/tool';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';

const MAX_REMINDERS = 3;
const MAX_REJECTIONS = 5;

const TOPIC = 'output';
const WITHDRAWN = 'No structured output is wanted any more. Answer in words.';

/** The schema is the turn's and not the tool's, so the feature checks the arguments once the call has run. */
const tool = defineTool({
  name: 'structured_output',
  description: 'Give your final answer, as the note on its schema says. This ends your turn.',
  schema: z.record(z.string(), z.unknown()),
  label: phrase('tool.structured_output'),
  effects: () => ({}),
  run: () => ({ output: 'Accepted.' }),
});

interface Progress {
  /** The answer, once one has fitted. */
  output?: string;
  reminders: number;
  rejections: string[][];
}

/** Holds a turn that has an `outputSchema` to it. List it before the limits, so that a last step's answer counts. */
export function structuredOutput(): Feature {
  const progressOf = perTurn((): Progress => ({ reminders: 0, rejections: [] }));

  return {
    stage: 'answer',
    tools: [tool],
    offers: ({ outputSchema }, offered) => offered !== tool || outputSchema !== undefined,

    beforeStep(turn) {
      const { output, rejections } = progressOf(turn);
      if (output !== undefined) return { outcome: 'answered', output };
      if (rejections.length < MAX_REJECTIONS) return undefined;
      return failed(
        phrase('output.neverFitted', { count: rejections.length, detail: rejections.at(-1)?.[0] ?? '' }),
      );
    },

    beforeRequest({ outputSchema, conversation, session, number }) {
      const told = conversation.notes[TOPIC];
      const text = outputSchema ? instructionFor(outputSchema) : told && WITHDRAWN;
      if (text && text !== told)
        session.log.append({ type: 'context.note', turn: number, topic: TOPIC, text });
    },

    afterCall(turn, call, result) {
      const { outputSchema } = turn;
      if (!outputSchema || call.tool !== tool || call.args === undefined) return result;

      const value = valueOf(call.args as Record<string, unknown>, outputSchema);
      const faults = outputSchema.faultsOf(value);
      if (faults.length === 0) {
        progressOf(turn).output = jsonOf(value, turn);
        return result;
      }

      progressOf(turn).rejections.push(faults);
      return {
        output: `It does not fit the schema. Correct it and call again.\n${faults.join('\n')}`,
        isError: true,
      };
    },

    afterReply(turn, { blocks, stop }) {
      const { outputSchema, session } = turn;
      const text = textOf(blocks).trim();
      // A reply that is cut, refused or empty has its own remedies.
      if (!outputSchema || stop.reason !== 'done' || !text || callsOf(blocks).length > 0) return undefined;

      // Some models write the JSON and make no call.
      const value = parseJson(text.replace(/^```\w*\s([^]*)```$/, '$1'));
      const faults = value === undefined ? [] : outputSchema.faultsOf(value);
      if (value !== undefined && faults.length === 0)
        return { outcome: 'answered', output: jsonOf(value, turn) };

      // The guards have stopped the turn, and it could not make the call.
      if (turn.conversation.forbidsCalls) return undefined;
      if (progressOf(turn).reminders++ >= MAX_REMINDERS)
        return failed(phrase('output.neverGiven', { count: MAX_REMINDERS }));

      const reminder = ['Give your answer now by calling structured_output, to fit its schema.', ...faults];
      notify(turn, 'info', phrase('output.reminded'));
      session.log.append({ type: 'context.nudge', turn: turn.number, text: reminder.join('\n') });
      return 'again';
    },
  };
}

function instructionFor({ json, wantsObject }: OutputSchema): string {
  const args = wantsObject ? 'Its arguments are your answer' : 'Its arguments are {"value": your answer}';
  return `A program reads your answers. Finish each request by calling structured_output through use_tool. ${args}, which must fit this JSON Schema: ${json}`;
}

/** Arguments are always an object, so any other answer comes as `value`. */
function valueOf(args: Record<string, unknown>, schema: OutputSchema): unknown {
  if (Object.keys(args).join() !== 'value') return args;

  const fits = (value: unknown): boolean => schema.faultsOf(value).length === 0;
  const isWrapped = schema.wantsObject ? !fits(args) && fits(args.value) : fits(args.value) || !fits(args);
  return isWrapped ? args.value : args;
}

function jsonOf(value: unknown, { keys }: Turn): string {
  return hideKeys(JSON.stringify(value), keys);
}

function failed(message: Phrase): TurnEnd {
  return { outcome: 'failed', problem: { message, remedy: 'retry' } };
}
