import { isObject, parseJson, type JsonObject } from '../../model/json';
import { contentOf, isEmpty, objectAt, textAt, type Happening, type Part } from './items';

/** What Codex sends in the user's name. Each is a block of its own. */
const ADDED =
  /^(# AGENTS\.md instructions|<\/?image\b[^>]*>$|<(environment_context|user_instructions|skill|turn_aborted|user_shell_command|user_action|subagent_notification|hook_prompt|recommended_plugins|goal_context|codex_internal_context)[\s>])/;

/** The editor extension puts the open files before this line. */
const REQUEST_HEADING = '## My request for Codex:';

/** What one line of a rollout adds to the conversation. Its other events repeat the items, or are for the screen. */
export function happeningsOf(record: JsonObject, model: string): Happening[] {
  // The oldest files have bare items.
  const item = record.payload === undefined ? record : objectAt(record.payload);
  if (record.type === 'compacted') return [{ kind: 'compaction', summary: textAt(item.message) }];
  if (record.type === 'event_msg') return item.type === 'turn_aborted' ? [{ kind: 'stop' }] : [];

  const id = textAt(item.call_id) || textAt(item.id);
  const said = (part: Part): Happening => ({ kind: 'part', part, model });
  const call = (name: unknown, input: unknown): Happening =>
    said({ type: 'call', id, name: textAt(name), input: isObject(input) ? input : { input } });

  switch (item.type) {
    case 'message': {
      if (item.role === 'assistant') return [said({ type: 'text', text: contentOf(item.content).text })];

      const content = contentOf(item.content, ownWords);
      return item.role === 'user' && !isEmpty(content) ? [{ kind: 'message', ...content }] : [];
    }
    case 'reasoning':
      return [
        said({ type: 'reasoning', text: contentOf(item.summary).text || contentOf(item.content).text }),
      ];
    case 'function_call':
      return item.name ? [call(item.name, parseJson(textAt(item.arguments)) ?? item.arguments)] : [];
    case 'custom_tool_call':
      return [call(item.name, item.input)];
    case 'local_shell_call':
      return [call('shell', item.action)];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [resultOf(id, item.output)];
    // The vendor ran these itself, and a rollout has no separate result of them.
    case 'web_search_call':
      return [call('web_search', item.action), resultOf(id, 'The results were not kept.')];
    case 'image_generation_call':
      return [
        call('image_generation', { prompt: item.revised_prompt }),
        resultOf(id, { source: { data: item.result } }),
      ];
    default:
      return [];
  }
}

function ownWords(text: string): string {
  const heading = text.startsWith('# ') ? text.indexOf(REQUEST_HEADING) : -1;
  if (heading !== -1) return text.slice(heading + REQUEST_HEADING.length).trim();
  return ADDED.test(text.trim()) ? '' : text.trim();
}

function resultOf(id: string, output: unknown): Happening {
  // Older versions wrap a command's output and its exit code in JSON, and newer ones state the code in the first lines.
  const wrapped = objectAt(textAt(output).startsWith('{"output"') && parseJson(textAt(output)));
  const isWrapped = isObject(wrapped.metadata);
  const content = contentOf(isWrapped ? wrapped.output : (objectAt(output).content ?? output));

  const head = content.text.slice(0, 300).split('Output:')[0] ?? '';
  const stated = /^(?:Exit code:|Process exited with code) (-?\d{1,9})$/m.exec(head)?.[1];
  const code = Number(objectAt(wrapped.metadata).exit_code ?? stated);
  const exitCode = Number.isSafeInteger(code) ? code : undefined;

  const isError =
    Boolean(exitCode) ||
    /^(apply_patch verification failed|aborted by user|exec command rejected|unsupported call:|failed to parse function arguments)/.test(
      head,
    );
  return { kind: 'result', id, ...content, isError, exitCode };
}
