import { z } from 'zod';
import { choice, folderSchema, modeSchema, name } from './value-schemas';

/** Who may talk to Cairn through a chat service, and what their sessions may do. */
const channelSchema = z.strictObject({
  allowedUsers: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(name))
    .default([]),
  folder: folderSchema.optional(),
  mode: modeSchema.optional(),
  language: choice(['en', 'zh']).optional(),
});
export type ChannelConfig = z.infer<typeof channelSchema>;

export const FEISHU_SECRET_VARIABLE = 'FEISHU_APP_SECRET';

/** The id and the domain are checked on connecting, so that a slip in them stops nothing else. */
const feishuSchema = channelSchema.extend({
  appId: name.optional(),
  appSecretEnv: name.default(FEISHU_SECRET_VARIABLE),
  domain: name.default('feishu'),
});
export type FeishuConfig = z.infer<typeof feishuSchema>;

export const channelsSchema = z.strictObject({ feishu: feishuSchema.optional() });
