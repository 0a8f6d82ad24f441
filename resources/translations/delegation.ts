export const delegationStrings = {} as const;
