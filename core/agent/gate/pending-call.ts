import { isDeepStrictEqual } from 'node:util';
import { phrase, type Phrase } from '../../../resources/translations';
import { isObject } from '../../model/json';
import type { Call } from '../../model/protocol';
import { keyHider } from '../../model/providers';
import type { Card } from '../../session/events';
import { respellPaths } from '../../tools/path-spelling';
import { checkArguments, validate } from '../../tools/arguments';
import type { Tool, ToolContext } from '../../tools/tool';
import { clip, oneLine } from '../../workspace/bounded-text';
import { childEnvironment } from '../../workspace/child-environment';
import type { Turn } from '../turn';
import { networkOf, searchChecks } from './call-limits';
import { progressLog } from './call-progress';
import { NO_HOSTS } from './host-gate';
import { currentPolicy, judgeCall } from './judge';
import { review } from './review';
import type { Pipeline } from './run-calls';
import type { Denial, JudgedCall, ToolCall } from './tool-call';

const MAX_SUBJECT = 300;
const MAX_PURPOSE = 160;

type Reviewed = Omit<ToolCall, 'card' | 'context'>;

/** A call of the step that has not run yet. It is reviewed once, and judged as often as the policy changes. */
export class PendingCall {
  /** Known once the call has been opened. */
  tool?: Tool;
  /** How many questions it has been part of. */
  timesAsked = 0;
  /** What the user said, perhaps when an earlier edit of the step asked. */
  answer?: JudgedCall | Denial;

  /** Tells the model which arguments had no effect, and which paths were replaced by their spelling on disk. */
  notes: string[] = [];

  private reviewed?: Promise<Reviewed>;
  private isReviewedForAsking = false;
  private isWaiting = false;

  constructor(
    private readonly turn: Turn,
    readonly request: Call,
    readonly slot: Pick<ToolContext, 'ids' | 'outputLimit'>,
    private readonly pipeline: Pipeline,
  ) {}

  /** Shows what the call is about while it waits for those before it. */
  announce(): void {
    const card = this.peek((tool, args) => this.cardOf({ tool, args }));
    if (card) this.turn.session.log.append({ type: 'call.queued', ...this.slot.ids, card, ignorable: true });
  }

  /** What the call does, as the model wrote it. One that cannot be understood counts as `other`. */
  get kind(): 'edit' | 'read' | 'other' {
    const { workspace, session, config } = this.turn;
    const kind = this.peek((tool, args) => {
      const effects = tool.effects?.(args, workspace, session, config);
      if (effects && Object.keys(effects).every((key) => key === 'reads')) return 'read';
      return tool.isEdit ? 'edit' : 'other';
    });
    return kind ?? 'other';
  }

  /** Allow, ask or deny, by the policy as it is now. */
  async judge(): Promise<JudgedCall> {
    const judged = await this.reviewAndJudge();
    const { decision } = judged.judgement.verdict;
    if (this.isWaiting && decision !== 'ask') this.logAnswered(decision === 'allow');
    return judged;
  }

  logAsked(reason: Phrase): void {
    this.turn.session.log.append({ type: 'call.asked', ...this.slot.ids, reason });
    this.isWaiting = true;
    this.timesAsked++;
  }

  logAnswered(allowed: boolean, saved?: { grants?: string[]; folderGrants?: string[] }): void {
    this.turn.session.log.append({ type: 'call.answered', ...this.slot.ids, allowed, ...saved });
    this.isWaiting = false;
  }

  /** Before the user is first asked, features review the call a second time. */
  private async reviewAndJudge(): Promise<JudgedCall> {
    const first = await (this.reviewed ??= this.open());
    const judged = await this.judgeAs(first);
    if (judged.judgement.verdict.decision !== 'ask' || this.isReviewedForAsking) return judged;

    this.isReviewedForAsking = true;
    this.reviewed = review(this.turn, 'beforeAsking', first, this.slot.ids, this.pipeline.features);
    const second = await this.reviewed;
    if (second.args !== first.args) this.logOpened(second, true);
    return second === first ? judged : this.judgeAs(second);
  }

  /** Finds the tool and checks the arguments. Then features may rewrite the call, block it, or make it ask. */
  private async open(): Promise<Reviewed> {
    const { turn, request, slot, pipeline } = this;
    const { tool, input, isWrapped } = pipeline.tools.resolve(request.name, request.arguments);
    this.tool = tool;

    const { args, repaired, notes } = checkArguments(tool, input);
    // A workflow's paths are its author's, and it replaces files without reading them first.
    const spelled = pipeline.reader ? { args, notes: [] } : await respellPaths(tool, args, turn.workspace);
    this.notes = pipeline.reader ? [] : [...notes, ...spelled.notes];

    const call = await review(
      turn,
      'beforeCall',
      { tool, args: spelled.args, doubts: [] },
      slot.ids,
      pipeline.features,
    );
    this.logOpened(call, isWrapped || call.args !== args || !isDeepStrictEqual(repaired, input));
    return call;
  }

  /** The call's context goes on enforcing the same policy while it runs. */
  private async judgeAs(reviewed: Reviewed): Promise<JudgedCall> {
    const { turn, slot, pipeline } = this;
    const { session, workspace, signal, keys } = turn;
    const policy = await currentPolicy(turn, pipeline);

    const { report, stop } = progressLog(turn, slot.ids);
    const context: ToolContext = {
      ...slot,
      ...(pipeline.reader && { outputLimit: pipeline.reader.bytes, wantsWhole: true }),
      session,
      workspace,
      home: policy.home,
      signal,
      env: childEnvironment(pipeline.env, keys),
      hideKeys: keyHider(keys),
      settings: turn,
      isUnattended: turn.isUnattended,
      tools: turn.tools,
      progress: report,
      ...networkOf(pipeline.fetch, NO_HOSTS),
      ...searchChecks(policy, reviewed.tool.name),
    };
    const call = { ...reviewed, card: this.cardOf(reviewed), context, approval: pipeline.approval };
    return { call, judgement: await judgeCall(turn, call, policy, pipeline).finally(stop) };
  }

  private logOpened(call: Reviewed, isRewritten: boolean): void {
    this.turn.session.log.append({
      type: 'call.opened',
      ...this.slot.ids,
      card: this.cardOf(call),
      arguments: isRewritten ? JSON.stringify(call.args) : undefined,
    });
  }

  private cardOf({ tool, args }: Pick<ToolCall, 'tool' | 'args'>): Card {
    const { name, label = phrase('tool.named', { name }), view = 'text', deed, purposeArgument } = tool;
    const subject = clip(tool.subject?.(args, this.turn.workspace, this.turn.session) ?? '', MAX_SUBJECT);
    const said = purposeArgument && isObject(args) ? args[purposeArgument] : undefined;
    const purpose = typeof said === 'string' ? clip(oneLine(said), MAX_PURPOSE) : '';
    return { tool: name, label, view, deed, subject, purpose: purpose || undefined };
  }

  /** Looks at the call before its time. Whatever is wrong with it is reported when it is opened. */
  private peek<T>(look: (tool: Tool, args: unknown) => T): T | undefined {
    try {
      const { tool, input } = this.pipeline.tools.resolve(this.request.name, this.request.arguments);
      return look(tool, validate(tool, input));
    } catch {
      return undefined;
    }
  }
}
