import type { GateServices } from '../../agent/gate/tool-call';
import { isDisabled } from '../../agent/extension-state';
import type { QuestionBroker } from '../../agent/question-broker';
import type { Config, RemoteConfig } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import type { ExtensionServices } from '../../agent/services';

export type RemoteServices = ExtensionServices & GateServices & { questions: QuestionBroker };

/** A server that tasks can be handed to. */
export interface Remote extends RemoteConfig {
  name: string;
}

export function allRemotes(config: Config): Remote[] {
  return Object.entries(config.remotes).map(([name, remote]) => ({ ...remote, name }));
}

export function usableRemotes(config: Config): Remote[] {
  return allRemotes(config).filter(({ name }) => !isDisabled(config, 'remote', name));
}

/** Where there is only one, it need not be named. */
export function remoteNamed(config: Config, wanted: string | undefined): Remote {
  const remotes = usableRemotes(config);
  const matches = remotes.filter(({ name }) => !wanted || name.toLowerCase() === wanted.toLowerCase());
  const remote = matches.length === 1 ? matches[0] : matches.find(({ name }) => name === wanted);
  if (remote) return remote;

  throw new UserError('remote.whichOne', { known: remotes.map(({ name }) => name).join(', ') });
}
