import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { translate } from '../../../../resources/translations';
import { until } from '../../../support/engine';
import { decides } from '../../../support/hooks';
import { isAlive } from '../../../support/processes';
import { missingPrograms } from '../../../support/programs';
import { output, sh, startFlow } from '../../../support/workflows';

const program = (name: string, args: unknown[], more = {}) => ({
  type: 'program',
  with: { program: name, args },
  ...more,
});

describe('a program node', () => {
  it('passes data as arguments and never as shell text, and keeps its streams apart', async () => {
    const words = ['a b', `it's "so"`, '$(touch made)', '; touch made', '*', '{{one}}', '', '~'];
    const flow = await startFlow({
      many: { type: 'input', with: { kind: 'list' } },
      one: { type: 'input' },
      show: program('printf', ['<%s>', '{{many}}', 'x={{one}}', 7], {
        from: { many: 'many.value', one: 'one.value' },
      }),
      fails: sh('echo out; echo err >&2; exit 3', [], { with: { mayFail: true } }),
      shown: output('show.stdout'),
    });
    const { values, nodes } = await flow.run({ many: words, one: '`touch made` $&' });

    expect(values.shown).toBe([...words, 'x=`touch made` $&', '7'].map((word) => `<${word}>`).join(''));
    expect(existsSync(join(flow.project, 'made'))).toBe(false);
    expect(nodes.fails.rounds[0].outputs).toEqual({
      stdout: 'out\n',
      stderr: 'err\n',
      exitCode: '3',
      ok: 'false',
    });
  });

  it('is judged as its command line: by rules, by hooks for Bash, and by the user', async () => {
    const asked = [];
    const hook = {
      matcher: 'Bash',
      hooks: [
        { type: 'command', command: `if grep -q '"command":"touch hooked"'; then ${decides('deny')}; fi` },
      ],
    };
    const flow = await startFlow(
      Object.fromEntries(
        ['allowed', 'ruled', 'hooked', 'a b'].map((name, index) => [`n${index}`, program('touch', [name])]),
      ),
      {
        mode: 'normal',
        config: JSON.stringify({
          permissions: { allow: ['Bash(touch allowed)'], deny: ['Bash(touch ruled)'] },
          hooks: { PreToolUse: [hook] },
        }),
        host: { approve: async (request) => (asked.push(request.detail), { decision: 'deny' }) },
      },
    );
    const { status, nodes } = await flow.run();

    expect(status).toBe('failed');
    expect(asked).toEqual(["touch 'a b'"]);
    expect([nodes.n1, nodes.n3].map(({ rounds }) => rounds[0].error.key)).toEqual([
      'reason.denyRule',
      'reason.byUser',
    ]);
    expect(
      ['allowed', 'ruled', 'hooked', 'a b'].filter((name) => existsSync(join(flow.project, name))),
    ).toEqual(['allowed']);
    expect(readFileSync(join(flow.home, 'audit.jsonl'), 'utf8')).toContain('touch ruled');
  });

  it('cannot pass a hard block, even in bypass', async () => {
    const flow = await startFlow({ format: program('./mkfs.ext4', ['image']) }, { files: { image: '' } });
    const { events } = await flow.run();
    expect(events.find(({ type }) => type === 'call.finished').outcome).toBe('denied');
  });

  it.skipIf(missingPrograms('bwrap', 'socat'))('runs in the sandbox in auto mode', async () => {
    const flow = await startFlow(
      { look: program('./look.sh', []), seen: output('look.stdout') },
      {
        mode: 'auto',
        files: { '.env': 'SECRET=1\n', 'look.sh': '#!/bin/sh\ncat .env 2>/dev/null; echo looked' },
      },
    );
    chmodSync(join(flow.project, 'look.sh'), 0o755);
    expect((await flow.run()).values).toEqual({ seen: 'looked\n' });
  });

  it('says why it failed, and is killed by its time limit and by Stop', async () => {
    const flow = await startFlow({
      missing: { type: 'program', with: { program: 'git status', mayFail: true } },
      exits: sh('echo broken >&2; exit 2'),
      silent: sh('exit 1'),
      slow: sh('echo $$ > slow; exec sleep 60', [], { with: { timeout: 1, mayFail: true } }),
    });
    const pidIn = (name: string) =>
      existsSync(join(flow.project, name)) && readFileSync(join(flow.project, name), 'utf8');

    const { nodes } = await flow.run();
    expect(nodes.missing.rounds[0].error.key).toBe('node.noProgram');
    expect(nodes.exits.rounds[0].error.values).toMatchObject({ code: 2, detail: 'broken' });
    expect([nodes.exits, nodes.silent].map(({ rounds }) => translate('en', rounds[0].error))).toEqual([
      'sh ended with exit status 2. It printed: “broken”',
      'sh ended with exit status 1, and printed nothing.',
    ]);
    expect(nodes.slow.rounds[0].error.key).toBe('node.timedOut');
    expect(isAlive(pidIn('slow') || '')).toBe(false);

    flow.rewrite({ waits: sh('echo $$ > waits; exec sleep 60') });
    const id = await flow.start();
    const pid = await until(() => pidIn('waits'));
    await flow.engine.call('session.stop', { id });
    expect(await flow.ending(id)).toMatchObject({
      status: 'stopped',
      nodes: { waits: { status: 'stopped' } },
    });
    expect(isAlive(pid)).toBe(false);
  });
});
