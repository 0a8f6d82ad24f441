export const workflowEditorStrings = {} as const;
