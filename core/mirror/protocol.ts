import type { z } from 'zod';

/** Raise this when a message, a view or a command changes so that an older page would misread it. */
export const MIRROR_VERSION = 2;

export type Path = (string | number)[];

export type Patch =
  | { op: 'set'; path: Path; value: unknown }
  | { op: 'delete'; path: Path }
  | { op: 'append'; path: Path; text: string }
  | { op: 'splice'; path: Path; index: number; remove: number; items: unknown[] };

export type ClientMessage =
  | { type: 'hello'; version: number }
  | { type: 'subscribe'; id: number; kind: string; key: string }
  | { type: 'unsubscribe'; id: number }
  | { type: 'call'; id: number; name: string; args?: unknown };

export type ServerMessage<Failure = unknown, Notice = unknown> =
  | { type: 'welcome'; version: number }
  | { type: 'snapshot'; id: number; state: unknown }
  /** `seq` counts from 1 after each snapshot, so that a gap shows. */
  | { type: 'patches'; id: number; seq: number; patches: Patch[] }
  | { type: 'result'; id: number; value?: unknown }
  /** Answers a subscription or a call. */
  | { type: 'failed'; id: number; failure: Failure }
  | { type: 'notice'; notice: Notice };

/** A view model. Its state is JSON-shaped and observable, and is mirrored until it is closed. */
export interface View<State extends object = object> {
  state: State;
  close(): void;
}

export interface Command<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  schema: Schema;
  run(args: z.output<Schema>): Promise<Result> | Result;
}

/** What a server offers. Both ends take their types from it. */
export interface Surface {
  views: Record<string, (key: string) => Promise<View> | View>;
  commands: Record<string, Command>;
}

export type StateOf<S extends Surface, Kind extends keyof S['views']> = Awaited<
  ReturnType<S['views'][Kind]>
>['state'];
export type ArgsOf<S extends Surface, Name extends keyof S['commands']> = z.input<
  S['commands'][Name]['schema']
>;
export type ResultOf<S extends Surface, Name extends keyof S['commands']> = Awaited<
  ReturnType<S['commands'][Name]['run']>
>;

/** Gives each view its services, so that only its key is left to pass. */
export function withServices<
  Services,
  Views extends Record<string, (services: Services, key: string) => unknown>,
>(services: Services, views: Views): { [Kind in keyof Views]: (key: string) => ReturnType<Views[Kind]> } {
  const bound = Object.entries(views).map(([kind, open]) => [kind, (key: string) => open(services, key)]);
  return Object.fromEntries(bound);
}

export function command<Schema extends z.ZodType, Result>(
  schema: Schema,
  run: (args: z.output<Schema>) => Promise<Result> | Result,
): Command<Schema, Result> {
  return { schema, run };
}
