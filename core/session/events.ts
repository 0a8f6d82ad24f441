import { z } from 'zod';
import { effortSchema, TIERS } from '../config/schema';
import { phraseSchema, problemSchema } from '../errors/user-error';
import { blockSchema, imageSchema, modelIdentitySchema, stopSchema, toolSpecSchema } from '../model/protocol';
import { usageSchema } from '../model/usage';
import { fileDiffSchema } from '../workspace/file-diff';
import { compactionSchema } from './compaction';
import { compareEvents } from './compare-parts';
import { withheldSchema } from './withholding';
import {
  callOutcomeSchema,
  cardSchema,
  contextUseSchema,
  importEndSchema,
  OTHER_AGENTS,
  keptSchema,
  permitSchema,
  progressSchema,
  queuedSchema,
  ratingSchema,
  said,
  settingsSchema,
  todoSchema,
  turnEndSchema,
} from './event-parts';
import { authorSchema, fileChangeSchema, moveSchema } from './file-change';
import { goalEvents } from './goal-parts';

export type {
  CallOutcome,
  Card,
  ContextUse,
  Evidence,
  OtherAgent,
  Permit,
  Progress,
  QueuedMessage,
  Rating,
  SessionSettings,
  Todo,
  TurnEnd,
} from './event-parts';

/**
 * Every event of a session, in one place: whether a log can be read must not depend on
 * which features a host has wired in. Add optional fields and new events; never change these.
 */

const inTurn = { turn: z.int() };
const inStep = { ...inTurn, step: z.int() };
const inCall = { ...inStep, call: z.string() };

/** In US dollars. `saved` is how much more the default model would have cost, where the token saver chose. */
const billed = { usage: usageSchema, cost: z.number().optional(), saved: z.number().optional() };

/** How long the model took to its first token, and a digest of the request's body. */
const traced = { firstTokenMs: z.number().optional(), requestDigest: z.string().optional() };

function event<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

export const eventSchema = z.discriminatedUnion('type', [
  event('session.changed', {
    ...settingsSchema.partial().shape,
    tour: z.enum(['en', 'zh']).optional(),
    parent: z.string().optional(),
    /** In an attempt: the copy of the user's folder that it works in. */
    copy: z.string().optional(),
    /** In a fork: the session whose history has the changes to files that were made up to an event. */
    filesWith: z.object({ session: z.string(), through: z.int() }).optional(),
  }),
  /** `notes` holds the prompt's text on each topic that a later note can update. */
  event('session.prompt', {
    system: z.string(),
    tools: z.array(toolSpecSchema),
    notes: z.record(z.string(), z.string()),
  }),

  /** The small model's title and summaries, covering events up to `through`. Its title never replaces the user's. */
  event('session.reviewed', {
    through: z.object({ seq: z.int(), turn: z.int(), step: z.int() }),
    title: z.string().optional(),
    summary: z.string().optional(),
    away: z.string().optional(),
  }),

  event('session.imported', { ...importEndSchema.shape, ignorable: z.literal(true) }),

  /** Adds a message to the queue, or changes one that is there. */
  event('queue.put', { message: queuedSchema }),
  event('queue.removed', { id: z.string() }),

  /** A turn with no text continues the one before. A command is for Cairn, and the model never sees it. */
  event('turn.started', {
    ...inTurn,
    ...said,
    text: z.string().optional(),
    isCommand: z.boolean().optional(),
    /** Set for a turn that another agent ran. File history has nothing of it. */
    importedFrom: z.enum(OTHER_AGENTS).optional(),
    queued: z.string().optional(),
  }),
  /** What the model gets in place of a message such as `/review`. */
  event('turn.expanded', { ...inTurn, text: z.string() }),
  event('turn.steered', { ...inTurn, ...said, queued: z.string() }),
  /** How the token saver sorted the turn's message. */
  event('turn.sorted', { ...inTurn, tier: z.enum(TIERS) }),
  /** What routing or recovery did. A warning is also shown in the chat, and a wait counts down. */
  event('turn.notice', {
    ...inTurn,
    level: z.enum(['info', 'warning']),
    message: phraseSchema,
    waitMs: z.number().optional(),
  }),
  event('turn.ended', { ...inTurn, ...turnEndSchema.shape }),

  /** Tells the model of something that is not in its fixed prompt. A topic's latest note stands. */
  event('context.note', { ...inTurn, topic: z.string(), text: z.string() }),

  /** Asks the model to go on. With `joins`, its next reply is the rest of its last. */
  event('context.nudge', {
    ...inTurn,
    text: z.string(),
    joins: z.boolean().optional(),
    /** From here to the end of the turn. */
    forbidsCalls: z.boolean().optional(),
  }),
  event('context.compacted', {
    ...inTurn,
    cause: z.enum(['window', 'overflow', 'messages', 'asked']),
    method: z.enum(['trim', 'summary', 'cut']),
    ...compactionSchema.shape,
    /** The part of the recap that the next one builds on. */
    summary: z.string().optional(),
    before: z.number(),
    after: contextUseSchema,
  }),
  /** A model has turned out to have a smaller window than we thought. */
  event('context.overflowed', { ...inTurn, maker: z.string(), window: z.number() }),
  /** Takes out of the context what a provider has refused: all but the newest `keep` images, or every signature. */
  event('context.trimmed', { ...inTurn, what: z.enum(['images', 'signatures']), keep: z.int().optional() }),
  /** Leaves a part of the context out on trial. A reply makes that final, and the next such event takes it back. */
  event('context.withheld', { ...inTurn, what: withheldSchema.optional() }),

  event('step.started', {
    ...inStep,
    ...modelIdentitySchema.shape,
    effort: effortSchema.optional(),
    maxOutputTokens: z.number().optional(),
    context: contextUseSchema.optional(),
    /** Set for a scripted step that the model never sees, such as a goal's check. Its reply says so too. */
    isAside: z.boolean().optional(),
  }),
  /** Part of a reply in progress. It counts only if the step never gets as far as a reply. */
  event('step.streamed', { ...inStep, kind: z.enum(['text', 'reasoning']), text: z.string() }),
  /** No model was asked for a scripted step, such as a slash command's inline calls or a workflow's. */
  event('step.replied', {
    ...inStep,
    blocks: z.array(blockSchema),
    stop: stopSchema,
    ...billed,
    ...traced,
    isScripted: z.boolean().optional(),
    /** Set for a scripted step whose text is a call's result, passed on as the turn's answer. */
    isRelayed: z.boolean().optional(),
    /** Set for a step that was copied from another log, and is not billed again. */
    isCopied: z.boolean().optional(),
    isAside: z.boolean().optional(),
  }),
  event('step.failed', { ...inStep, problem: problemSchema, ...traced }),

  /** A request that is no part of the conversation, such as the token saver's. */
  event('aside.replied', {
    ...inTurn,
    label: phraseSchema,
    provider: z.string(),
    model: z.string(),
    ...billed,
  }),

  /** `arguments` is there when what runs differs from what the model wrote. */
  /** For a call that waits for others. Nothing has reviewed it yet. */
  event('call.queued', { ...inCall, card: cardSchema, ignorable: z.literal(true) }),
  event('call.opened', { ...inCall, card: cardSchema, arguments: z.string().optional() }),
  event('call.asked', { ...inCall, reason: phraseSchema }),
  event('call.answered', {
    ...inCall,
    allowed: z.boolean(),
    grants: z.array(z.string()).optional(),
    /** The rules that the user saved for the folder with this answer. */
    folderGrants: z.array(z.string()).optional(),
  }),
  /** `lasting` says what the call does that no rewind takes back. */
  event('call.started', { ...inCall, permit: permitSchema.optional(), lasting: phraseSchema.optional() }),
  event('call.progressed', { ...inCall, progress: progressSchema, ignorable: z.literal(true) }),
  event('call.finished', {
    ...inCall,
    outcome: callOutcomeSchema,
    /** What the model reads. */
    output: z.string(),
    reason: phraseSchema.optional(),
    diff: fileDiffSchema.optional(),
    images: z.array(imageSchema).optional(),
    /** By real path, a hash of each file as the model knows it after this call. */
    seen: z.record(z.string(), z.string()).optional(),
    /** Set for a result that outlasts compaction. */
    isKept: z.boolean().optional(),
    exitCode: z.int().optional(),
    pipeCode: z.int().optional(),
    durationMs: z.number().optional(),
  }),

  /** A call has handed its work to a subagent of that `kind`, whose own log is that of `session`. */
  event('agent.started', { ...inCall, session: z.string(), kind: z.string() }),
  /** One request of that subagent, which this session pays for. */
  event('agent.spent', { ...inCall, provider: z.string(), model: z.string(), ...billed }),

  /** The turn runs a workflow. `wanted` and `owner` find its file again, and `inputs` are as they were given. */
  event('workflow.started', {
    ...inTurn,
    name: z.string(),
    wanted: z.string(),
    owner: z.enum(['project', 'user', 'built-in']),
    inputs: z.record(z.string(), z.unknown()),
  }),
  /** The workflow that the session ran was renamed, went to the trash under `trashId`, or came back from there. */
  event('workflow.moved', {
    name: z.string(),
    wanted: z.string().optional(),
    trashId: z.string().optional(),
  }),
  /** An omitted field keeps its previous value. `rounds` is the index of the round in each loop around the node. */
  event('node.changed', {
    ...inTurn,
    node: z.string(),
    rounds: z.array(z.int()),
    /** What the rounds are known by from turn to turn, where their items have moved to other indexes. */
    slots: z.array(z.int()).optional(),
    status: z.enum(['running', 'asking', 'done', 'failed', 'skipped', 'stopped']),
    /** By port, cut short for a person. */
    inputs: z.record(z.string(), z.string()).optional(),
    outputs: z.record(z.string(), z.string()).optional(),
    error: phraseSchema.optional(),
    madeCall: z.object({ step: z.int(), call: z.string() }).optional(),
    /** A loop's rounds. */
    count: z.object({ done: z.int(), total: z.int() }).optional(),
    /** For a later turn: a call's whole outputs and a digest of what went in, or the slots of a loop's items. */
    kept: keptSchema.optional(),
    isReused: z.boolean().optional(),
  }),

  ...goalEvents,
  ...compareEvents,

  /** The session's grants, all of them, after the user has edited or revoked one. */
  event('grants.set', { grants: z.array(z.string()) }),

  /** The contents are in the home's store. These events outlast a rewind of the conversation, as the files do. */
  event('files.changed', {
    /** Missing if the user made the changes. */
    by: authorSchema.optional(),
    changes: z.array(fileChangeSchema),
    /** Paths that may have changed, and of which no copy is kept. */
    leftOut: z.array(z.string()).optional(),
    /** The command, if it may also have had effects that file history cannot see. */
    beyond: z.string().optional(),
    /** What git had checked out in the folder as the call began. It holds for all of the call's events. */
    checkout: z
      .object({ folder: z.string(), branch: z.string(), switchedTo: z.string().optional() })
      .optional(),
    /** Tells the model that its changes were undone. */
    isNews: z.boolean().optional(),
    /** The id of the restore that this event completes, so that a crash cannot log it twice. */
    settles: z.string().optional(),
  }),
  event('files.moved', {
    by: authorSchema.optional(),
    moves: z.array(moveSchema),
    isNews: z.boolean().optional(),
  }),
  /** What was recorded under one folder is now under another: the folder was renamed, or was a worktree of the other. */
  event('files.relocated', { from: z.string(), to: z.string() }),
  /** With `conversation`, the events of turns from `from` up to here no longer count, and the rest is as before them. */
  event('session.rewound', {
    toTurn: z.int(),
    conversation: z
      .object({
        from: z.int(),
        turn: z.int(),
        todos: z.array(todoSchema),
        ended: turnEndSchema.nullable(),
        /** Set on a return to another answer: the stretches that did not count before `from`. All others count again. */
        rewound: z.array(z.tuple([z.int(), z.int()])).optional(),
      })
      .optional(),
  }),
  event('rewind.undone', {}),

  /** `before` and `after` are versions of the memory. It belongs to no turn, since a rewind leaves memories as they are. */
  event('memory.changed', {
    place: z.string(),
    name: z.string(),
    readers: z.enum(['all', 'folder', 'noFolder']),
    before: z.string().nullable(),
    after: z.string().nullable(),
    saved: z.object({ description: z.string(), body: z.string() }).optional(),
    ignorable: z.literal(true),
  }),

  /** A `!command` has ended, in or after `turn`. It has no `exitCode` if its terminal was closed first. */
  event('terminal.ran', {
    ...inTurn,
    command: z.string(),
    output: z.string(),
    exitCode: z.int().optional(),
    ignorable: z.literal(true),
  }),

  /** The user has changed files by a save or a switch of branch, so earlier checks are stale. No rewind takes it back. */
  event('user.edited', { ignorable: z.literal(true) }),

  /** Tells the model what the user has done beside the chat, such as a commit. */
  event('user.acted', { ...inTurn, text: z.string(), ignorable: z.literal(true) }),

  event('todos.set', { ...inCall, todos: z.array(todoSchema) }),
  event('reply.rated', { step: z.int(), rating: ratingSchema }),
]);

export type NewEvent = z.infer<typeof eventSchema>;

/** `offset` is where the event's line starts in the file. It is not stored. */
export type LoggedEvent = NewEvent & { seq: number; time: number; offset: number };

export type EventOf<Type extends NewEvent['type']> = Extract<LoggedEvent, { type: Type }>;

/**
 * A deterministic reducer over the log with plain JSON state. It changes that state in place and
 * nothing else, so one fold serves a cache, a request and a MobX view model alike.
 */
export type Fold<State> = (state: State, event: LoggedEvent) => void;
