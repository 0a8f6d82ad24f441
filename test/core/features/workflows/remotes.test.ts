import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loopbackOnly, refusalOf, until } from '../../../support/engine';
import { referenceServer } from '../../../support/mcp';
import { SHANNON_KEY, startShannon } from '../../../support/shannon-server';
import { redirect, send, startSite } from '../../../support/web-site';
import { output, sh, startFlow } from '../../../support/workflows';

const KEY = 'not-a-real-key-0042';

const hosted = (url: string, more = {}) => ({
  type: 'remote',
  with: { via: 'http', url, keyVariable: 'AGENT_KEY', body: { workflow_id: '7' }, ...more },
});
const json = (body: object) => send('application/json', JSON.stringify(body));

describe('a remote node', () => {
  it('posts to a Coze workflow with a key that only that host ever sees', async () => {
    const site = await startSite({
      '/v1/workflow/run': json({ code: 0, msg: '', data: JSON.stringify({ output: `Hi ${KEY}` }) }),
    });
    const asked = [];
    const body = { workflow_id: '7', parameters: { list: '{{list}}', note: 'Of "{{list}}"' } };
    const flow = await startFlow(
      {
        list: { type: 'input', with: { kind: 'list', default: ['a'] } },
        coze: { ...hosted(`${site.origin}/v1/workflow/run`, { body }), from: { list: 'list.value' } },
        env: sh('env'),
        said: output('coze.json'),
      },
      {
        mode: 'edits',
        host: {
          env: { AGENT_KEY: KEY },
          fetch: loopbackOnly(site.origin),
          approve: async (request) => (asked.push(request), { decision: 'allow' }),
        },
      },
    );
    const { values, events } = await flow.run();

    expect(values.said).toEqual({ output: 'Hi [key hidden]' });
    expect(site.visits[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.parse(site.visits[0].body).parameters).toEqual({ list: ['a'], note: 'Of "["a"]"' });
    expect(asked.flatMap(({ summary }) => summary)).toContainEqual({
      key: 'workflow.sendsKey',
      values: { variable: 'AGENT_KEY', host: new URL(site.origin).host },
    });
    expect(
      JSON.stringify([events, asked, readFileSync(join(flow.home, 'audit.jsonl'), 'utf8')]),
    ).not.toContain(KEY);
    expect(JSON.stringify(events)).not.toContain('AGENT_KEY=');
  });

  it('fails on an error in the body and on a redirect, and sends no key but its own', async () => {
    const site = await startSite({
      '/v1/workflow/run': json({ code: 4200, msg: 'Not published' }),
      '/moved': redirect('/other', 307),
    });
    const flow = await startFlow(
      {
        coze: hosted(`${site.origin}/v1/workflow/run`),
        moved: hosted(`${site.origin}/moved`),
        plain: hosted('http://agents.example/run'),
      },
      {
        host: {
          env: { AGENT_KEY: KEY, CAIRN_API_KEY: 'not-a-real-key-0001' },
          fetch: loopbackOnly(site.origin),
        },
      },
    );
    const { nodes, events } = await flow.run();

    expect(nodes.coze.rounds[0].error.values).toMatchObject({ status: 4200, detail: 'Not published' });
    expect(nodes.moved.rounds[0].error.values.status).toBe(307);
    expect(nodes.plain.rounds[0].error.key).toBe('workflow.plainKey');
    expect(site.visits).toHaveLength(2);
    expect(events.find(({ type }) => type === 'turn.notice').message.key).toBe('workflow.sendsKey');

    for (const [keyVariable, key] of [
      ['UNSET', 'workflow.noKey'],
      ['CAIRN_API_KEY', 'workflow.foreignKey'],
    ]) {
      flow.rewrite({ coze: hosted(site.origin, { keyVariable }) });
      expect((await refusalOf(flow.start())).key).toBe(key);
    }
  });

  it('delegates more than once in a run', async () => {
    const shannon = await startShannon();
    onTestFinished(shannon.close);
    const flow = await startFlow(
      {
        first: { type: 'remote', with: { task: 'Survey' } },
        second: { type: 'remote', with: { task: 'Check {{it}}' }, from: { it: 'first.text' } },
        said: output('second.text'),
      },
      {
        config: JSON.stringify({
          remotes: { cloud: { kind: 'shannon', url: shannon.origin, apiKeyEnv: 'CLOUD_KEY' } },
        }),
        host: { env: { CLOUD_KEY: SHANNON_KEY }, fetch: loopbackOnly(shannon.origin) },
      },
    );
    const id = await flow.start();
    for (const [index, text] of ['Found', 'Checked'].entries())
      (await until(() => shannon.tasks[index]?.readers.size && shannon.tasks[index])).complete(text);

    expect((await flow.ending(id)).values).toEqual({ said: 'Checked' });
    expect(shannon.tasks[1].body.query).toBe('Check Found');
  });
});

it("a tool node calls an MCP server's tool, and gives its structured content", async () => {
  const flow = await startFlow(
    {
      read: { type: 'tool', tool: 'mcp__files__read_text_file', with: { path: 'a.txt' } },
      data: output('read.json'),
    },
    {
      files: { 'a.txt': 'Hello' },
      config: JSON.stringify({ mcpServers: { files: referenceServer('filesystem', '.') } }),
    },
  );
  expect((await flow.run()).values).toEqual({ data: { content: 'Hello' } });
});
