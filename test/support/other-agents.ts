/** Small logs in the formats of Claude Code and Codex. */

export const START = Date.UTC(2026, 2, 4, 9);
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

/** Each record follows the one before it, a second later, unless it names its own parent. */
export function claudeLog(cwd: string, records: any[], start = START) {
  let parentUuid = null;

  return jsonLines(
    records.map((record, index) => {
      if (typeof record === 'string' || /title|summary/.test(record.type)) return record;
      const timestamp = new Date(start + index * 1000).toISOString();
      const whole = { uuid: `r${index}`, parentUuid, isSidechain: false, cwd, timestamp, ...record };
      parentUuid = whole.uuid;
      return whole;
    }),
  );
}

export const claude = {
  path: (id: string) => `.claude/projects/-project/${id}.jsonl`,
  user: (content: unknown, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more }),
  block: (id: string, block: object, more = {}) => ({
    type: 'assistant',
    message: {
      id,
      model: 'claude-sonnet-4-5',
      content: [block],
      usage: { input_tokens: 9e6, output_tokens: 9e5 },
    },
    ...more,
  }),
  text: (text: string, more = {}) => claude.block(`msg ${text}`, { type: 'text', text }, more),
  call: (reply: string, id: string, name: string, input: object, more = {}) =>
    claude.block(reply, { type: 'tool_use', id, name, input }, more),
  result: (id: string, content: unknown, more = {}, isError = false) =>
    claude.user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], more),
  image: { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } },
};

export function codexLog(meta: object, records: any[], start = START) {
  return jsonLines(
    [{ type: 'session_meta', payload: { source: 'cli', ...meta } }, ...records].map((record, index) => ({
      timestamp: new Date(start + index * 1000).toISOString(),
      ...record,
    })),
  );
}

export const codex = {
  path: (id: string) => `.codex/sessions/2026/03/04/rollout-2026-03-04T09-00-00-${id}.jsonl`,
  item: (payload: object) => ({ type: 'response_item', payload }),
  event: (payload: object) => ({ type: 'event_msg', payload }),
  user: (text: string, role = 'user') =>
    codex.item({ type: 'message', role, content: [{ type: 'input_text', text }] }),
  text: (text: string) =>
    codex.item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),
  call: (id: string, name: string, args: object) =>
    codex.item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) }),
  result: (id: string, output: unknown) => codex.item({ type: 'function_call_output', call_id: id, output }),
};

/** A session with the usual parts: reasoning, parallel calls whose results come out of order, an edit and a picture. */
export const CLAUDE_WORK = [
  { type: 'ai-title', aiTitle: 'Fix the order total' },
  claude.user('Caveat: local commands follow.', { isMeta: true }),
  claude.user('<command-name>/model</command-name><command-args>opus</command-args>'),
  claude.user('<local-command-stdout>Set model</local-command-stdout>'),
  claude.user(
    [{ type: 'text', text: '<system-reminder>Be brief</system-reminder>The total is wrong' }, claude.image],
    {
      permissionMode: 'bypassPermissions',
    },
  ),
  claude.block('m1', { type: 'thinking', thinking: 'Look first.', signature: 'FOREIGN-SIGNATURE' }),
  claude.call('m1', 'toolu_1', 'Read', { file_path: 'total.js' }, { uuid: 'read' }),
  claude.call('m1', 'toolu_2', 'Bash', { command: 'npm test', description: 'Run the tests' }),
  claude.result('toolu_2', 'Exit code 1\n1 failed', {}, true),
  claude.result('toolu_1', '     1→return price - tax;', { parentUuid: 'read' }),
  claude.call('m2', 'toolu_1', 'Edit', {
    file_path: 'total.js',
    old_string: 'price - tax',
    new_string: 'price + tax',
  }),
  claude.result('toolu_1', 'Updated.'),
  claude.call('m3', 'toolu_3', 'mcp__shop.front__take screenshot', {}),
  claude.result('toolu_3', [claude.image]),
  claude.text('The tax was subtracted. It is added now.'),
];

const PATCH =
  '*** Begin Patch\n*** Update File: menu.html\n@@\n-<h1>Menu</h1>\n+<h1>Our menu</h1>\n*** End Patch';

export const CODEX_WORK = [
  codex.user('You may not use the network.', 'developer'),
  codex.user('# AGENTS.md instructions for /x\n\n<INSTRUCTIONS>Be brief</INSTRUCTIONS>'),
  codex.user('<environment_context>\n<cwd>/x</cwd>\n</environment_context>'),
  { type: 'turn_context', payload: { model: 'gpt-5.2', approval_policy: 'never' } },
  codex.user('Rename the heading'),
  codex.event({ type: 'user_message', message: 'Rename the heading' }),
  codex.item({
    type: 'reasoning',
    summary: [{ type: 'summary_text', text: 'Find it.' }],
    encrypted_content: 'FOREIGN-SIGNATURE',
  }),
  codex.call('call_1', 'shell', { command: ['bash', '-lc', 'grep -n h2 menu.html'] }),
  codex.result('call_1', JSON.stringify({ output: 'no match', metadata: { exit_code: 1 } })),
  codex.item({ type: 'custom_tool_call', call_id: 'call_2', name: 'apply_patch', input: PATCH }),
  codex.item({ type: 'custom_tool_call_output', call_id: 'call_2', output: 'Exit code: 0\nOutput:\nDone' }),
  codex.text('Renamed.'),
  codex.event({ type: 'agent_message', message: 'Renamed.' }),
];

export const CODEX_CONFIG = `
[model_providers.relay]
name = "Relay"
base_url = "https://relay.example/v1"
env_key = "RELAY_KEY"
wire_api = "chat"
http_headers = { "X-Team" = "shop", "X-Api-Key" = "header-secret-0123456789" }
`;

/** A user's home with some of everything. */
export function otherAgentsHome(project: string) {
  return {
    [claude.path('work')]: claudeLog(project, CLAUDE_WORK),
    [codex.path('work')]: codexLog({ id: 'work', cwd: project }, CODEX_WORK),
    '.codex/config.toml': CODEX_CONFIG,
    '.claude/CLAUDE.md': 'Answer briefly.',
    '.claude/skills/release-notes/SKILL.md':
      '---\nname: release-notes\ndescription: Writes release notes\n---\nWrite them.',
    '.claude/commands/standup.md': 'Sum up yesterday.',
    '.claude/settings.json': JSON.stringify({
      hooks: { TeammateIdle: [{ hooks: [{ type: 'command', command: 'true' }] }] },
    }),
  };
}
