import type { EventSourceMessage } from 'eventsource-parser';
import type { Question, QuestionAnswer } from '../../agent/question-broker';
import type { ApprovalRequest } from '../../permissions/approval-broker';

/** What a remote wants the user's leave for. */
export interface RemoteRequest extends Pick<ApprovalRequest, 'id' | 'detail' | 'reason'> {
  shown?: Pick<ApprovalRequest, 'diff' | 'summary' | 'edits'> & Pick<ApprovalRequest['card'], 'subject'>;
  /** Passes on the answer, and why if it is no. To throw gives the task up. */
  answer(isAllowed: boolean, why: string, signal: AbortSignal): Promise<unknown>;
}

/** What a remote's model wants to know of the user. */
export interface RemoteQuestion {
  id: string;
  question: Pick<Question, 'text' | 'options' | 'allowsSeveral' | 'form'>;
  answer(answer: QuestionAnswer, signal: AbortSignal): Promise<unknown>;
}

/** How a task stands, by the remote's own account. */
export type Standing =
  | { state: 'running'; requests: (RemoteRequest | RemoteQuestion)[] }
  | { state: 'done'; result: string }
  | { state: 'failed'; detail: string };

/** What one event of a stream means. */
export interface News {
  /** Something that happened, for the call's history. */
  milestone?: string;
  /** The next piece of the text that is being written. */
  text?: string;
  /** How the task stands may have changed. */
  isWorthALook?: boolean;
  /** The stream has no more to say. */
  isLast?: boolean;
}

/** A task that a remote has taken: all that differs between the kinds. */
export interface RemoteTask {
  id: string;
  streamPath: string;
  /** How often to look while the stream works, for what it does not tell. */
  lookIntervalMs: number;
  read(frame: EventSourceMessage): News;
  look(isStreaming: boolean, signal: AbortSignal): Promise<Standing>;
  cancel(timeoutMs: number): Promise<unknown>;
}
