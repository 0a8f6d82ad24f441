import { observable, runInAction } from 'mobx';
import { applyPatch } from './patches';
import {
  MIRROR_VERSION,
  type ArgsOf,
  type ClientMessage,
  type ResultOf,
  type ServerMessage,
  type StateOf,
  type Surface,
} from './protocol';

export type Connection = 'connecting' | 'open' | 'lost' | 'incompatible';

/** A view model's copy on this side. With neither a state nor a failure, it is still loading. */
export interface Mirrored<State, Failure> {
  state: State | undefined;
  failure: Failure | undefined;
}

/** A command that did not go through. With no `failure`, the connection was lost. */
export class CommandError<Failure> extends Error {
  constructor(readonly failure?: Failure) {
    super('The command failed');
  }
}

interface Subscription<Failure> {
  kind: string;
  key: string;
  /** The last patch applied, or `null` while a snapshot is awaited. */
  seq: number | null;
  mirrored: Mirrored<object, Failure>;
}

/** The UI's end. A transport calls `opened`, `receive` and `closed`, and carries what `send` is given. */
export class MirrorClient<S extends Surface, Failure, Notice> {
  onNotice: ((notice: Notice) => void) | undefined;

  private readonly status = observable.box<Connection>('connecting');
  private readonly subscriptions = new Map<number, Subscription<Failure>>();
  private readonly calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private nextId = 1;

  constructor(private readonly send: (message: ClientMessage) => void) {}

  get connection(): Connection {
    return this.status.get();
  }

  opened(): void {
    this.send({ type: 'hello', version: MIRROR_VERSION });
  }

  /** Views keep what they last showed, and are subscribed again when the transport reopens. */
  closed(): void {
    runInAction(() => this.status.set('lost'));
    for (const call of this.calls.values()) call.reject(new CommandError());
    this.calls.clear();
  }

  subscribe<Kind extends keyof S['views'] & string>(
    kind: Kind,
    key: string,
  ): { mirrored: Mirrored<StateOf<S, Kind>, Failure>; close(): void } {
    const id = this.nextId++;
    const mirrored = observable<Mirrored<StateOf<S, Kind>, Failure>>({
      state: undefined,
      failure: undefined,
    });
    this.subscriptions.set(id, { kind, key, seq: null, mirrored });
    this.requestSnapshot(id);

    const close = (): void => {
      this.subscriptions.delete(id);
      if (this.connection === 'open') this.send({ type: 'unsubscribe', id });
    };
    return { mirrored, close };
  }

  call<Name extends keyof S['commands'] & string>(
    name: Name,
    args: ArgsOf<S, Name>,
  ): Promise<ResultOf<S, Name>> {
    if (this.connection !== 'open') return Promise.reject(new CommandError());

    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.calls.set(id, { resolve, reject });
      this.send({ type: 'call', id, name, args });
    });
  }

  receive(message: ServerMessage<Failure, Notice>): void {
    runInAction(() => {
      if (message.type === 'notice') this.onNotice?.(message.notice);
      else if (message.type === 'welcome') this.greet(message.version);
      else if (this.calls.has(message.id)) this.settleCall(message);
      else this.updateView(message);
    });
  }

  private greet(version: number): void {
    this.status.set(version === MIRROR_VERSION ? 'open' : 'incompatible');
    for (const id of this.subscriptions.keys()) this.requestSnapshot(id);
  }

  private settleCall(message: Extract<ServerMessage<Failure>, { id: number }>): void {
    const call = this.calls.get(message.id);
    this.calls.delete(message.id);

    if (message.type === 'result') call?.resolve(message.value);
    if (message.type === 'failed') call?.reject(new CommandError(message.failure));
  }

  private updateView(message: Extract<ServerMessage<Failure>, { id: number }>): void {
    const subscription = this.subscriptions.get(message.id);
    if (!subscription) return;
    const { mirrored } = subscription;

    if (message.type === 'failed') mirrored.failure = message.failure;
    if (message.type === 'snapshot') {
      Object.assign(mirrored, { state: message.state, failure: undefined });
      subscription.seq = 0;
    }
    if (message.type !== 'patches' || subscription.seq === null || !mirrored.state) return;

    if (message.seq !== ++subscription.seq) this.requestSnapshot(message.id);
    else for (const patch of message.patches) applyPatch(mirrored.state, patch);
  }

  private requestSnapshot(id: number): void {
    const subscription = this.subscriptions.get(id);
    if (!subscription || this.connection !== 'open') return;

    subscription.seq = null;
    this.send({ type: 'subscribe', id, kind: subscription.kind, key: subscription.key });
  }
}
