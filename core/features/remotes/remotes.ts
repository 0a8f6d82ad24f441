import { isDisabled, type ExtensionAction, type ExtensionState } from '../../agent/extension-state';
import { perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { RanCall } from '../../agent/call-hooks';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { scriptAnswer } from '../../agent/scripted-step';
import { unlessAborted } from '../../errors/unless-aborted';
import type { TurnEnd } from '../../session/events';
import { ToolError, type Tool, type ToolContext, type ToolResult } from '../../tools/tool';
import type { ToolSet, LoadedSet } from '../../tools/tool-set';
import type { Readiness } from '../../agent/tool-state';
import type { ExtensionServices } from '../../agent/services';
import { fullNamesOf } from '../mcp';
import { delegateTool, type Delegation } from './delegate-tool';
import { allRemotes, remoteNamed, usableRemotes, type Remote, type RemoteServices } from './remote';

const TOPIC = 'remotes';
const ONCE =
  'A task has been delegated in this turn already, and only one may be. Tell the user how it went.';

/** How long quitting waits for a remote to take a cancellation. */
const CLOSE_WAIT_MS = 5000;

interface Delegated {
  /** Set once a task has been sent, whatever became of it. */
  remote?: Remote;
  result?: string;
}

/** Hands tasks to other machines. List it before the limits, so that a last step's result is still the answer. */
export class Remotes implements Feature {
  private readonly tool = delegateTool((args, context) => this.delegate(args, context));
  readonly tools = [this.tool];

  private readonly delegatedIn = perTurn((): Delegated => ({}));
  private readonly turnOfCall = new WeakMap<RanCall['ids'], Turn>();
  private readonly cancellations = new Set<Promise<unknown>>();
  /** By a remote's whole definition, so that a changed one counts as unchecked. */
  private readonly probed = new Map<string, Readiness>();

  constructor(private readonly services: RemoteServices) {}

  offers({ config }: Turn, tool: Tool): boolean {
    return tool !== this.tool || usableRemotes(config).length > 0;
  }

  toolSets({ config }: WorkspaceSettings): ToolSet[] {
    const withTools = usableRemotes(config).filter((remote) => gatewayNames(remote).size > 0);
    return withTools.map((remote) => gatewaySet(remote, this.services));
  }

  notes({ config, conversation, delegation }: Turn): Record<string, string> {
    const names = usableRemotes(config).map(
      ({ name, kind, description }) => `${name} (${description ? `${kind}: ${description}` : kind})`,
    );
    if (names.length > 0 && !delegation)
      return { [TOPIC]: `Remotes for ${this.tool.name}: ${names.join('; ')}.` };
    return TOPIC in conversation.notes ? { [TOPIC]: 'There are no remotes now.' } : {};
  }

  beforeCall(turn: Turn, tool: Tool, _args: unknown, ids: RanCall['ids']): undefined {
    if (tool !== this.tool) return;
    if (this.delegatedIn(turn).remote && !turn.script) throw new ToolError(ONCE);
    this.turnOfCall.set(ids, turn);
  }

  /** A result is the answer, in a step that no model is asked for. Only a model can make it fit a schema, though. */
  beforeStep(turn: Turn): TurnEnd | undefined {
    const { remote, result: text } = this.delegatedIn(turn);
    if (!remote || text === undefined || turn.outputSchema) return undefined;

    scriptAnswer(turn, { provider: remote.kind, model: remote.name }, text, { isRelayed: true });
    return { outcome: 'answered' };
  }

  inspect({ config }: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> {
    const states = allRemotes(config).map(async (remote): Promise<ExtensionState> => {
      const { name, description, kind, url } = remote;
      const state = { kind: 'remote', name, description, runs: `${kind} ${url}` } as const;
      if (isDisabled(config, 'remote', name)) return { ...state, status: 'off', actions: ['enable'] };

      const provides = [...gatewayNames(remote).values()];
      return { ...state, ...(await this.readiness(remote, probes)), provides, actions: ['check', 'disable'] };
    });
    return Promise.all(states);
  }

  async act(
    { config }: WorkspaceSettings,
    { kind, name }: ExtensionState,
    action: ExtensionAction,
  ): Promise<true | undefined> {
    if (kind !== 'remote' || action !== 'check') return undefined;

    await this.readiness(remoteNamed(config, name), true);
    this.services.extensionEvents.emit('changed');
    return true;
  }

  async close(): Promise<void> {
    if (this.cancellations.size === 0) return;

    // The user has been warned of each that is still under way.
    await unlessAborted(Promise.all(this.cancellations), AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => {});
  }

  private async readiness(remote: Remote, probes: boolean): Promise<Readiness> {
    const { readinessOf } = await import('./readiness');
    const key = JSON.stringify(remote);

    if (probes) this.probed.set(key, await readinessOf(remote, true, this.services));
    return this.probed.get(key) ?? readinessOf(remote, false, this.services);
  }

  private async delegate(args: Delegation, context: ToolContext): Promise<ToolResult> {
    const { ids } = context;
    const turn = this.turnOfCall.get(ids);
    if (!turn) throw new Error('A delegation ran outside the tool pipeline');

    const remote = remoteNamed(turn.config, args.remote);
    const delegated = Object.assign(this.delegatedIn(turn), { remote });

    const leaveBehind = (work: Promise<unknown>): void => {
      const settled = Promise.allSettled([work]).then(() => void this.cancellations.delete(settled));
      this.cancellations.add(settled);
    };

    const { handOver } = await import('./hand-over');
    const call = { tool: this.tool, args, ids };
    const result = await handOver({ turn, call, context, remote, leaveBehind }, this.services);
    if (!result.isError) delegated.result = result.output;
    return result;
  }
}

function prefixOf({ name }: Remote): string {
  return `remote__${name}__`;
}

/** By the server's own name for each tool on the allow list, the name that it has here. */
function gatewayNames(remote: Remote): Map<string, string> {
  return fullNamesOf(prefixOf(remote), remote.kind === 'shannon' ? remote.tools : []);
}

/** A Shannon server's gateway tools, for one turn. The server is asked for them once, when one is wanted. */
function gatewaySet(remote: Remote, services: ExtensionServices): ToolSet {
  const names = gatewayNames(remote);
  let loaded: LoadedSet | undefined;

  const load = async (signal: AbortSignal): Promise<LoadedSet> => {
    const [{ Connection }, { allowedEntries, gatewayTool }] = await Promise.all([
      import('./connection'),
      import('./gateway-tools'),
    ]);
    const connection = new Connection(remote, services);
    const entries = await allowedEntries(connection, { signal });
    const tools = entries.map((entry) => gatewayTool(connection, entry, names.get(entry.name) ?? entry.name));
    return { tools: await Promise.all(tools) };
  };

  return {
    prefix: prefixOf(remote),
    hint: remote.tools.join(', '),
    load: async (signal) => (loaded ??= await load(signal)),
    remembered: async () => loaded?.tools ?? [...names.values()].map((name) => ({ name, description: '' })),
  };
}
