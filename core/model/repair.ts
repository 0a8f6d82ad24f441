import { callsOf, type Block, type Call, type Message } from './protocol';

const LOST_RESULT = 'The result of this call was lost. Its outcome is unknown.';
const PORTABLE_NAME = /^[\w-]{1,64}$/;

/**
 * Turns any history into one that providers accept: each call is followed by exactly one result,
 * and nothing is blank or malformed. It is deterministic, so requests still only grow.
 */
export function repairMessages(history: Message[]): Message[] {
  const results = new Map(
    history.flatMap((message) => (message.role === 'tool' ? [[message.callId, message]] : [])),
  );
  const usedIds = new Set<string>();
  const repaired: Message[] = [];

  for (const message of history) {
    if (message.role === 'user' && message.text.trim()) {
      repaired.push({ role: 'user', text: message.text.toWellFormed() });
    }
    if (message.role !== 'assistant') continue;

    const blocks = message.blocks.flatMap((block) => repairBlock(block, usedIds));
    if (blocks.length === 0) continue;
    if (repaired.length === 0)
      repaired.push({ role: 'user', text: '(The start of this conversation was lost.)' });
    repaired.push({ role: 'assistant', blocks });

    for (const call of callsOf(blocks)) {
      const { output = LOST_RESULT, isError = true } = results.get(call.id) ?? {};
      repaired.push({
        role: 'tool',
        callId: call.wireId,
        output: output.toWellFormed() || '(no output)',
        isError,
      });
    }
  }
  return repaired;
}

function repairBlock(block: Block, usedIds: Set<string>): Block[] {
  if (block.type === 'call') return [repairCall(block, usedIds)];
  return block.type === 'text' && block.text.trim()
    ? [{ type: 'text', text: block.text.toWellFormed() }]
    : [];
}

function repairCall(call: Call, usedIds: Set<string>): Call {
  let wireId = PORTABLE_NAME.test(call.wireId) ? call.wireId : call.id;
  while (usedIds.has(wireId)) wireId = wireId.startsWith(call.id) ? `${wireId}_` : call.id;
  usedIds.add(wireId);

  const name = PORTABLE_NAME.test(call.name) ? call.name : 'invalid_tool_name';
  return {
    ...call,
    wireId,
    name,
    arguments: isJsonObject(call.arguments) ? call.arguments.toWellFormed() : '{}',
  };
}

function isJsonObject(text: string): boolean {
  try {
    JSON.parse(text);
    return text.trimStart().startsWith('{');
  } catch {
    return false;
  }
}
