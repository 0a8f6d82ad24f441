import { z } from 'zod';
import { listOf } from '../config/changes';
import { editConfigFile } from '../config/config-file';
import { userConfigPath } from '../config/layers';
import { hostPatternSchema, RULE_SYNTAX, ruleSchema } from '../config/schema';
import { UserError } from '../errors/user-error';
import { command } from '../mirror/protocol';
import { pastCallsAllowedBy } from '../permissions/past-calls';
import { namesTool } from '../permissions/rules';
import type { ToolRegistry } from '../tools/registry';
import { clip } from '../workspace/bounded-text';
import { realFolder } from '../workspace/folder';
import type { Services } from '../agent/services';

/** How much of a mistyped rule or host its error repeats. */
const MAX_QUOTE = 80;

/** Each rule is tried on each past call, so their number is bounded. */
const MAX_RULES = 100;

/** A grant is a folder's or a session's. */
const grantSchema = z.union([
  z.object({ folder: z.string(), rule: z.string() }),
  z.object({ session: z.string(), rule: z.string() }),
]);
export type Grant = z.infer<typeof grantSchema>;

const typedRules = z.object({ rules: z.array(z.string()).max(MAX_RULES) });
const typedHost = z.object({ host: z.string() });

/** People type these, so a mistake is answered in their language. */
function parseRule(typed: string, tools: ToolRegistry): string {
  const { data } = ruleSchema.safeParse(typed);
  if (data === undefined) throw new UserError('error.badRule', { rule: clip(typed, MAX_QUOTE) });

  // The tools of servers and plugins, which have `__` in their names, come and go.
  const [, name = ''] = RULE_SYNTAX.exec(data) ?? [];
  if (!name.includes('__') && !tools.own().some((tool) => namesTool(name, tool.name)))
    throw new UserError('error.ruleForNoTool', { name: clip(name, MAX_QUOTE) });
  return data;
}

function parseHost(typed: string): string {
  const { data } = hostPatternSchema.safeParse(typed);
  if (data === undefined) throw new UserError('error.badHost', { host: clip(typed, MAX_QUOTE) });
  return data;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function permissionCommands(services: Services) {
  const { home, projects, sessions, settings, approvals, tools } = services;

  const replaceGrant = async (grant: Grant, replacements: string[]): Promise<void> => {
    const replaced = (rules: string[]): string[] => [
      ...new Set(rules.flatMap((rule) => (rule === grant.rule ? replacements : [rule]))),
    ];

    if ('folder' in grant) {
      await projects.update(grant.folder, (project) => (project.grants = replaced(project.grants)));
      approvals.reconsider();
      settings.emit('changed');
      return;
    }

    // The grants are read under the lock, which brings in whatever another process has logged.
    const session = await sessions.get(grant.session);
    await session.withLock(() => {
      session.log.append({ type: 'grants.set', grants: replaced(session.state.grants) });
      return session.log.sync();
    });
  };

  /** The file may spell a host otherwise, such as with `https://`. */
  const isHost = (written: unknown, host: string): boolean =>
    hostPatternSchema.safeParse(written).data === host;

  const changeHosts = async (change: (hosts: unknown[]) => unknown[]): Promise<void> => {
    await editConfigFile(userConfigPath(home), [
      [['permissions', 'network'], (written: unknown) => change(listOf(written))],
    ]);
    settings.emit('changed');
  };

  return {
    'rules.check': command(typedRules, ({ rules }) => rules.map((rule) => parseRule(rule, tools))),

    'rules.preview': command(
      typedRules.extend({ folder: z.string().nullable() }),
      async ({ rules, folder }) => {
        const parsed = rules.map((rule) => parseRule(rule, tools));
        if (folder === null) return { total: 0, calls: [] };
        return pastCallsAllowedBy(services, await realFolder(folder), parsed);
      },
    ),

    'grant.edit': command(z.object({ grant: grantSchema, rule: z.string() }), ({ grant, rule }) =>
      replaceGrant(grant, [parseRule(rule, tools)]),
    ),

    'grant.revoke': command(grantSchema, (grant) => replaceGrant(grant, [])),

    /** Takes back "Let Cairn work in this folder". */
    'folderMode.revoke': command(z.object({ folder: z.string() }), async ({ folder }) => {
      await projects.update(folder, (project) => delete project.mode);
      settings.emit('changed');
    }),

    'network.allow': command(typedHost, async ({ host }) => {
      const pattern = parseHost(host);
      await changeHosts((hosts) =>
        hosts.some((each) => isHost(each, pattern)) ? hosts : [...hosts, pattern],
      );
      approvals.reconsider([`WebFetch(domain:${pattern})`]);
    }),

    'network.remove': command(typedHost, ({ host }) =>
      changeHosts((hosts) => hosts.filter((other) => !isHost(other, host))),
    ),
  };
}
