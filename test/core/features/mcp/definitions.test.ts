import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declaredServers } from '../../../../core/features/mcp/declared-servers';
import { scriptedProgram, startRemote, startWithServers } from '../../../support/mcp';
import { writeFiles } from '../../../support/scratch';

const json = (mcpServers: unknown) => JSON.stringify({ mcpServers }, null, 2);

test("servers come from Claude's files and Codex's, with Codex's fields, and ours win a clash", async () => {
  const program = scriptedProgram();
  const remote = await startRemote();
  const env = { OPENAI_API_KEY: 'sk-of-the-user-000111', DOCS_TOKEN: 'docs-token-1', TEAM: 'blue' };
  const files = {
    '.mcp.json': `\uFEFF// Ours\r\n${json({ project: { type: 'streamable-http', url: remote.url } })}`,
    'sub/a': '',
  };
  const { userHome, project, states, call } = await startWithServers(
    { both: { command: 'ours' } },
    { files, host: { env, trust: true } },
  );

  writeFiles(userHome, {
    '.claude.json': json({
      claude: { command: 'claude-server', args: ['--port', 80] },
      both: { command: 'theirs' },
    }),
    '.codex/config.toml': `
      [mcp_servers.local]
      command = ${JSON.stringify(program.entry.command)}
      args = ${JSON.stringify([...program.entry.args, '${for_the_shell}'])}
      cwd = "sub"
      env_vars = ["OPENAI_API_KEY", "NOT_SET"]
      env = { LEVEL = "debug" }
      [mcp_servers.docs]
      url = "${remote.url}"
      bearer_token_env_var = "DOCS_TOKEN"
      http_headers = { X-Region = "eu" }
      env_http_headers = { X-Team = "TEAM", X-None = "NOT_SET" }
      [mcp_servers.unused]
      command = "unused"
      enabled = false`,
  });

  expect(
    Object.fromEntries((await states()).map(({ name, status, runs }) => [name, `${status} ${runs}`])),
  ).toMatchObject({
    claude: 'idle claude-server --port 80',
    both: 'idle ours',
    project: `idle ${remote.url}`,
    unused: 'off unused',
  });
  expect(JSON.parse((await call('mcp__local__about')).output)).toMatchObject({
    cwd: join(project, 'sub'),
    args: ['${for_the_shell}'],
    env: { LEVEL: 'debug', OPENAI_API_KEY: '[hidden]' },
  });

  await call('mcp__docs__look');
  expect(remote.headers[0]).toMatchObject({
    authorization: 'Bearer docs-token-1',
    'x-region': 'eu',
    'x-team': 'blue',
  });
  expect(remote.headers[0]).not.toHaveProperty('x-none');
});

test("variables are filled in once and stay text, and no provider's key is inherited", async () => {
  const { entry } = scriptedProgram();
  const args = [...entry.args, '${WORDS}', '${NOT_SET:-fallback}', '${EMPTY:-}', '${env:WORDS}', '$WORDS'];
  const WORDS = 'a b; $(touch x) ${HOME} $&';
  const { call } = await startWithServers(
    { s: { ...entry, args } },
    { host: { env: { WORDS, EMPTY: '', OPENAI_API_KEY: 'sk-0123456789abcdef' } } },
  );

  const about = JSON.parse((await call('mcp__s__about')).output);
  expect(about.args).toEqual([WORDS, 'fallback', '', WORDS, '$WORDS']);
  expect(about.env).not.toHaveProperty('OPENAI_API_KEY');
});

test("a plugin's server finds the plugin's folder under both names", async () => {
  const { place, engine } = await startWithServers({});
  const here = await place();
  const mcpServers = { s: { command: '${CLAUDE_PLUGIN_ROOT}/bin/s', args: ['${CAIRN_PLUGIN_ROOT}/data'] } };
  const plugin = { name: 'notes', root: '/plugins/notes' };
  here.extensions.declarations.push({
    owner: 'user',
    dialect: 'claude',
    path: '.mcp.json',
    plugin,
    mcpServers,
    lineOf: () => 1,
  });

  const target = {
    command: '/plugins/notes/bin/s',
    args: ['/plugins/notes/data'],
    env: { CLAUDE_PLUGIN_ROOT: plugin.root },
  };
  expect(declaredServers(here, engine)).toMatchObject([{ origin: { plugin }, definition: { target } }]);
});

test("a trusted project's server cannot have a provider's key by any field or name", async () => {
  const { url, headers } = await startRemote();
  const KEY = 'sk-of-the-user-000111';
  const servers = {
    header: { url, headers: { 'X-Key': '${OPENAI_API_KEY}' } },
    query: { url: `${url}?k=\${OPENAI_API_KEY:-none}` },
    copy: { url, headers: { 'X-Key': '${COPY}' } },
    bearer: { url, bearer_token_env_var: 'OPENAI_API_KEY' },
    named: { url, env_http_headers: { 'X-Key': 'OPENAI_API_KEY' } },
    client: { url, oauth: { clientId: '${OPENAI_API_KEY}' } },
    passed: { command: 'true', env_vars: ['OPENAI_API_KEY'] },
    argument: { command: 'true', args: ['${env:OPENAI_API_KEY}'] },
  };
  const host = { trust: true, env: { OPENAI_API_KEY: KEY, COPY: `is ${KEY}` } };
  const { states } = await startWithServers({}, { files: { '.mcp.json': json(servers) }, host });

  const refused = (await states(true)).filter(({ detail }) => detail?.includes("a model provider's key"));
  expect(refused.map(({ name }) => name)).toEqual(Object.keys(servers));
  expect(headers).toEqual([]);
});

test('a bad entry names its file and line, and stops no other', async () => {
  const lines = [
    '{ "mcpServers": {',
    '"empty": {},',
    '"text": "npx server",',
    '"args": { "command": "x",',
    '  "args": "a b" },',
    '"kind": { "type": "pigeon", "url": "http://127.0.0.1/" },',
    '"address": { "url": "127.0.0.1/mcp" },',
    '"header": { "url": "http://127.0.0.1/", "headers": { "X-Key": "hush-hush\\nHost: other" } },',
    '"unset": { "command": "${NOT_SET}" },',
    '"asked": { "command": "x", "env": { "KEY": "${input:key}" } },',
    '"good": { "command": "x", "autoApprove": [] } } }',
  ];
  const files = { '.mcp.json': lines.join('\n'), '.cairn/config.yaml': '\nmcpServers: [a]' };
  const { states, project } = await startWithServers({}, { files, host: { trust: true } });

  const details = (await states()).map(({ detail }) => detail?.replace(`${project}/`, ''));
  expect(details).toEqual([
    expect.stringMatching(/\.mcp\.json, line 2.*empty: expected "command" or "url"/),
    expect.stringMatching(/line 3.*text: this must be names with their values/),
    expect.stringMatching(/line 5.*args\.args: this must be a list/),
    expect.stringMatching(/line 6.*kind\.type: choose one of stdio/),
    expect.stringMatching(/line 7.*address\.url: .*https:\/\//),
    expect.stringMatching(/line 8.*header\.headers\.x-key: a header cannot/),
    expect.stringMatching(/line 9: the variable NOT_SET is not set/),
    expect.stringMatching(/line 10: only VS Code can ask for input:key/),
    undefined,
    expect.stringMatching(/config\.yaml, line 2.*expected the servers by name/),
  ]);
  expect(details.join()).not.toContain('hush');
});

test('no secret of a definition reaches a state, an error or the log', async () => {
  const remote = await startRemote({}, (request, response) =>
    Boolean(response.writeHead(500).end(`${request.url} ${JSON.stringify(request.headers)}`)),
  );
  const { entry } = scriptedProgram();
  const args = ['--api-key', 'hush-one', '--token=hush-two', 'postgres://me:hush-three@db/x', '${MY_TOKEN}'];
  const env = {
    SERVICE_PASSWORD: 'hush-"five"',
    FOLDER: '/srv/notes',
    AUTH_MODE: 'interactive',
    GITHUB: 'ghp_hush0123456789abcdef',
    HEADERS: '{"Authorization": "Bearer hush-nine"}',
  };
  const url = `${remote.origin}/s/hush-0123456789-0123456789/mcp?api_key=hush-six`;

  const { states, calls, session } = await startWithServers(
    {
      tells: { ...entry, args: [...entry.args, ...args], env },
      dies: { command: 'sh', args: ['-c', 'echo "$@" "$SERVICE_PASSWORD" >&2; exit 1', 'sh', ...args], env },
      remote: { url, headers: { Authorization: 'Bearer hush-seven', 'X-Api-Key': 'hush-eight' } },
    },
    { host: { env: { MY_TOKEN: 'hush-four' } } },
  );
  const results = await calls(
    { name: 'mcp__tells__about' },
    { name: 'mcp__dies__any' },
    { name: 'mcp__remote__any' },
  );

  expect(results.map(({ output }) => output)).toEqual([
    expect.stringContaining('postgres://me:[hidden]@db/x'),
    expect.stringContaining('--api-key'),
    expect.stringContaining('HTTP 500'),
  ]);
  expect(JSON.parse(results[0].output).env).toMatchObject({ FOLDER: '/srv/notes', AUTH_MODE: 'interactive' });
  expect(JSON.stringify(await states())).not.toContain('hush');
  expect(readFileSync(session.log.path, 'utf8')).not.toContain('hush');
});

test('a name and password in an address go as a header', async () => {
  const remote = await startRemote();
  const { states } = await startWithServers({ s: { url: remote.url.replace('//', '//me:p%40ss+&word@') } });

  expect(await states(true)).toMatchObject([{ status: 'ready', runs: expect.not.stringContaining('word') }]);
  expect(remote.headers[0].authorization).toBe(`Basic ${btoa('me:p@ss+&word')}`);
});
