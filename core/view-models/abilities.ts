import { z } from 'zod';
import { observable } from 'mobx';
import { chooseChain } from '../features/routing';
import { modelChoiceSchema } from '../config/schema';
import type { View } from '../mirror/protocol';
import { realFolder } from '../workspace/folder';
import { liveView, onChange } from '../session/live-view';
import type { Services } from '../agent/services';
import type { SandboxStatus } from '../sandbox/sandbox';

/** What the model that would get the next message can do, as far as is known before it is sent. */
export interface Abilities {
  model: string;
  takesImages: boolean;
  usesTools: boolean;
}

const keySchema = z.object({
  workspace: z.string().nullable(),
  model: modelChoiceSchema.nullable(),
  hasImages: z.boolean(),
});

/** The key is the JSON of a session's choices, and of whether the message has images. */
export function abilitiesView(services: Services, key: string): Promise<View<Abilities>> {
  const { workspace, model: byHand, hasImages } = keySchema.parse(JSON.parse(key));

  const read = async (): Promise<Abilities> => {
    try {
      const { config } = await services.loadConfig(workspace && (await realFolder(workspace)));
      const [choice = null] = chooseChain(config, { byHand, hasImages, isLong: false }).choices;
      const { name, quirks } = await services.openModel(config, choice);
      return { model: name, takesImages: quirks.images, usesTools: quirks.tools };
    } catch {
      // Whatever keeps a model from being chosen is reported by the folder's view, or on sending.
      return { model: '', takesImages: true, usesTools: true };
    }
  };
  return liveView(read, (refresh) => onChange([services.settings], refresh));
}

/** Finding out starts a few processes, so this is a view of its own, opened only where it is shown. */
export async function sandboxView({ sandbox }: Services): Promise<View<SandboxStatus>> {
  return { state: observable(await sandbox.status()), close() {} };
}
