/** All that the renderer may know of the engine. Types only: importing this file adds no code. */
export type { Preferences } from '../config/preferences';
export type { Effort, Mode, ModelChoice, Protocol, Routing } from '../config/schema';
export type { Problem } from '../errors/user-error';
export type { Site } from '../model/presets';
export type { Image } from '../model/protocol';
export type { Spend } from '../model/usage';
export type { Answer, ApprovalRequest } from '../permissions/approval-broker';
export type { Card, Todo, TurnEnd } from '../session/events';
export type { FileDiff } from '../workspace/file-diff';
export type { CallRow, CallStatus } from './call-row';
export type { ChatItem, ReplyItem } from './chat';
export type { Notice } from './services';
export type { SessionFrame, SessionStatus } from './session';
export type { FolderSettings, ProviderEntry, Settings } from './settings';
export type { SessionEntry } from './sidebar';
export type { CairnSurface } from './surface';
export type { TaskRow } from './tasks';
export type { NoteRow, StepRow, TurnRow } from './trajectory';
