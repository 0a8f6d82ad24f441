export const extensionStrings = {
  'text.plain': ['{text}', '{text}'],
} as const;
