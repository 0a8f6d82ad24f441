/** All that the renderer may know of the engine. Types only: importing this file adds no code. */
export type { Unhonoured } from '../config/unhonoured';
export type { ExtensionAction, ExtensionState, SwitchedKind } from '../agent/extension-state';
export type { Outcome, Report, Screen, SettingsPage } from '../agent/slash-command';
export type { Question, QuestionAnswer } from '../agent/question-broker';
export type { Form, FormField, FormValue } from '../agent/question-form';
export type { Offer, Review, Shelf } from '../features/plugins';
export type { SideExchange } from '../features/side-questions';
export type {
  Draft as ScheduleDraft,
  Run as ScheduleRun,
  ScheduleEntry,
  Timing,
} from '../features/schedules';
export type {
  Checked,
  Flaw,
  NodeType,
  PortType,
  Workflow,
  WorkflowNode,
  OpenWorkflow,
  WorkflowFile,
  Field,
  Port,
  Shape,
  NodeProgress,
  NodeRound,
  NodeStatus,
  RunState,
} from '../features/workflows';
export type { Preferences } from '../config/preferences';
export type { SharingChoice } from '../config/remote-control';
export type { Effort, Mode, ModelChoice, Protocol, Routing } from '../config/schema';
export type { Problem } from '../errors/user-error';
export type { Site } from '../model/presets';
export type { Image } from '../model/protocol';
export type { Spend } from '../model/usage';
export type { Answer, ApprovalRequest, ShownCall } from '../permissions/approval-broker';
export type { Card, QueuedMessage, Todo, TurnEnd } from '../session/events';
export type { WebSearchSetup } from '../features/web';
export type { FileDiff } from '../workspace/file-diff';
export type { Kept, MergeResult, Standing, WorktreeRow } from '../features/worktrees';
export type { AnswerChoice } from './answers';
export type { CallRow, CallStatus } from './call-row';
export type { ExportFormat } from './export-session';
export type { SlashEntry } from './slash/slash';
export type { MemoryGroup, MemoryPage, MemoryRow } from '../features/memory';
export type { FolderTrust, TrustedFolder, TrustGroup } from '../features/trust';
export type { MenuItem } from './palette';
export type { Grant } from './permission-commands';
export type {
  Conflict as DiscoveryConflict,
  ProjectCard as DiscoveryProject,
  Report as DiscoveryReport,
} from '../features/discovery';
export type { GoalReport } from '../features/goals';
export type { GoalRequest, TestChange } from '../session/goal-parts';
export type { GitChanges, GitFile, GitScope, PullRequest } from '../features/git';
export type { Hit, SessionMatch } from './search';
export type {
  ChangedFile,
  ChangesPage,
  OpenChange,
  RewindChoiceGroup,
  RewindGroup,
  RewindPlan,
  RewindResult,
} from '../features/history';
export type { HostStanding, PreviewOffers, ShownSite } from '../features/preview';
export type { Attempt, CompareRequest, Comparison, ModelStats } from '../features/compare';
export type { FoundAgent, ImportProgress } from '../features/import';
export type { TextPart } from '../features/files';
export type { StoragePage, TrashKind, UsageKind } from '../features/storage';
export type { ChatItem, ReplyItem } from './chat';
export type { NamedFile } from '../features/replies';
export type { CardFile, TurnCard } from '../features/turn-card';
export type { DaemonState, SharingState } from './remote';
export type { UpdateState } from './updates';
export type { Notice } from './native-window';
export type { ContextMeterState, SessionFrame, SessionStatus } from './session';
export type { FolderSettings, ProviderEntry, Settings } from './settings';
export type { SessionEntry, Sidebar as SessionList } from './sidebar';
export type { CallDetail } from './step';
export type { CairnSurface } from '../engine/surface';
export type { TaskRow } from './tasks';
export type { TodoRow } from './todos';
export type { NoteRow, StepRow, TimedCall, TurnRow } from './trajectory';
export type { TrajectoryFilter, TrajectoryMatch } from './trajectory-search';
export type { ProviderUses } from './provider-removal';
export type { Drawing, DrawingOrder } from '../documents/drawing';
