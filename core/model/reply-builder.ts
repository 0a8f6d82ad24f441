import {
  callsOf,
  NO_USAGE,
  type Block,
  type Call,
  type ModelEvent,
  type Reply,
  type Stop,
  type Usage,
} from './protocol';

type CallPiece = Extract<ModelEvent, { type: 'call' }>;

/** Builds one reply from a stream's events, however the provider cut them up. */
export class ReplyBuilder {
  private readonly blocks: Block[] = [];
  private readonly callsByIndex = new Map<number, Call>();
  private usage: Usage = NO_USAGE;
  private stop: Stop = { reason: 'other', raw: '' };

  /** `step` makes the ids of this reply's calls unique in the session. */
  constructor(private readonly step: number) {}

  add(event: ModelEvent): void {
    switch (event.type) {
      case 'text':
      case 'reasoning': {
        const last = this.blocks.at(-1);
        if (last?.type === event.type) last.text += event.text;
        else this.blocks.push({ type: event.type, text: event.text });
        return;
      }
      case 'call':
        return this.addCallPiece(event);
      case 'usage':
        this.usage = { ...this.usage, ...event.usage };
        return;
      case 'stop':
        this.stop = event.stop;
    }
  }

  finish(): Reply {
    return { blocks: this.blocks, stop: this.stop, usage: this.usage };
  }

  private addCallPiece(piece: CallPiece): void {
    const calls = callsOf(this.blocks);
    let call = piece.index === undefined ? calls.at(-1) : this.callsByIndex.get(piece.index);

    if (!call || (piece.id && call.wireId && piece.id !== call.wireId)) {
      call = {
        type: 'call',
        id: `call_${this.step}_${calls.length + 1}`,
        wireId: '',
        name: '',
        arguments: '',
      };
      this.blocks.push(call);
      if (piece.index !== undefined) this.callsByIndex.set(piece.index, call);
    }

    call.wireId ||= piece.id ?? '';
    call.name ||= piece.name ?? '';
    call.arguments += piece.arguments ?? '';
  }
}
