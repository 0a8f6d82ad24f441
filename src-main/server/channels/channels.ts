import pLimit from 'p-limit';
import type { ChannelConfig, Config } from '../../../core/config/schema';
import type { Engine } from '../../../core/engine';
import { problemOf } from '../../../core/errors/user-error';
import { hideKeys, knownKeys } from '../../../core/model/providers';
import { realFolder } from '../../../core/workspace/folder';
import { phrase, translate, type Language, type Phrase } from '../../../resources/translations';
import { Bridge } from './bridge';
import type { Channel, ChannelListener, Line, Terms } from './channel';
import { feishuAccount } from './feishu/account';

/** An editor empties the file before it writes it, and an empty config would turn every channel off. */
const SETTLE_MS = 100;

export interface ChannelOptions {
  /** Of what the owner is told, and of the chats unless the config says otherwise. */
  language: Language;
  /** Takes a line for the daemon's owner. */
  tell(text: string): void;
  /** The first wait before a send or a connection is tried again. */
  firstRetryMs?: number;
}

/** A channel's section of the config, and how to connect with it. */
interface Section {
  config: ChannelConfig;
  /** It differs when a change needs a new connection. */
  account: string;
  connect(listener: ChannelListener, firstRetryMs: number): Promise<Channel>;
}

type SectionReader = (config: Config, engine: Engine) => Section | undefined;

const CHANNELS: Record<keyof Config['channels'], SectionReader> = {
  feishu: ({ channels: { feishu } }, { env }) =>
    feishu && {
      config: feishu,
      account: JSON.stringify([feishu.appId, feishu.appSecretEnv, feishu.domain]),
      async connect(listener, firstRetryMs) {
        const account = feishuAccount(feishu, env);
        const { FeishuChannel } = await import('./feishu/feishu-channel');
        return new FeishuChannel(account, listener, firstRetryMs);
      },
    },
};

/** Connects the chat services in the user's config, and follows changes to it. A fault is told, and never thrown. */
export function startChannels(engine: Engine, options: ChannelOptions): { close(): Promise<void> } {
  const lines = Object.entries(CHANNELS).map(
    ([name, read]) => new ConfiguredLine(name, read, engine, options),
  );
  const inOrder = pLimit(1);

  const reload = (): void => void inOrder(() => Promise.all(lines.map((line) => line.reload())));

  let timer: NodeJS.Timeout | undefined;
  const onChange = (): void => {
    clearTimeout(timer);
    timer = setTimeout(reload, SETTLE_MS);
  };
  engine.settings.on('changed', onChange);

  // The engine watches the config from the moment that its command table is loaded.
  void inOrder(() => engine.surface());
  reload();

  return {
    async close() {
      engine.settings.off('changed', onChange);
      clearTimeout(timer);
      await inOrder(() => Promise.all(lines.map((line) => line.close())));
    },
  };
}

/** The bridge outlasts every connection, so a turn that is running still has its chat after a change. */
class ConfiguredLine implements Line {
  channel: Channel | undefined;
  terms: Terms;

  private readonly bridge: Bridge;
  private readonly firstRetryMs: number;
  private section: Section | undefined;
  private lastFault = '';

  constructor(
    readonly name: string,
    private readonly read: SectionReader,
    private readonly engine: Engine,
    private readonly options: ChannelOptions,
  ) {
    this.terms = { allowedUsers: [], folder: undefined, mode: 'plan', language: options.language, keys: [] };
    this.firstRetryMs = options.firstRetryMs ?? 1000;
    this.bridge = new Bridge(engine, this, this.firstRetryMs);
  }

  report(message: Phrase): void {
    const text = translate(this.options.language, message);
    this.options.tell(`${this.name}: ${hideKeys(text, this.terms.keys)}`);
  }

  /** While the config is broken, the last one that could be read stands. */
  async reload(): Promise<void> {
    try {
      await this.apply((await this.engine.loadConfig(null)).config);
      this.lastFault = '';
    } catch (error) {
      const { message } = problemOf(error);
      const fault = JSON.stringify(message);
      if (fault !== this.lastFault) this.report(message);
      this.lastFault = fault;
    }
  }

  async close(): Promise<void> {
    await this.bridge.close();
    this.channel?.close();
  }

  private async apply(config: Config): Promise<void> {
    const before = this.section;
    const section = this.read(config, this.engine);
    const { allowedUsers = [], folder, mode, language } = section?.config ?? {};

    this.terms = {
      allowedUsers,
      folder,
      mode: mode ?? config.permissions.mode,
      language: language ?? this.options.language,
      keys: section ? await knownKeys(config, this.engine) : [],
    };
    this.section = section;

    if (section?.account !== before?.account) {
      const old = this.channel;
      const listener = { receive: this.bridge.receive.bind(this.bridge), report: this.report.bind(this) };
      try {
        this.channel = await section?.connect(listener, this.firstRetryMs);
      } finally {
        old?.close();
        if (this.channel === old) this.channel = undefined;
      }
    }

    if (JSON.stringify(section?.config) === JSON.stringify(before?.config)) return;
    if (before) this.report(phrase(section ? 'channel.reloaded' : 'channel.off'));
    if (section && allowedUsers.length === 0) this.report(phrase('channel.nobody', { name: this.name }));
    if (folder !== undefined) await realFolder(folder);
  }
}
