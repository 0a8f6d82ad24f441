export const channelStrings = {} as const;
