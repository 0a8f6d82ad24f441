export const pdfStrings = {
  'tool.edit_pdf': ['Edit PDF', '编辑 PDF'],
  'pdf.unsigned': [
    'The new file does not carry the digital signature of the original.',
    '新文件不带有原文件的数字签名。',
  ],
} as const;
