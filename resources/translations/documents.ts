export const documentStrings = {
  'tool.edit_slides': ['Edit slides', '编辑幻灯片'],
  'document.isOpen': [
    '{name} seems to be open in another program. Saving it there would undo this change, so close it without saving and open it again.',
    '{name} 似乎正在其他程序中打开。在那里保存会撤销这次更改，请不保存就关闭它，然后重新打开。',
  ],
  'reason.flattensSeveral': [
    'It replaces {count} whole documents with new ones. Their present design, pictures, charts and formulas would be gone.',
    '这会用新文档整个替换 {count} 份文档，其现有的版式、图片、图表和公式都将丢失。',
  ],
  'dialog.createDocument': ['Create {path}', '创建 {path}'],
  'reason.flattens': [
    'It replaces the whole of {path} with a new document. Its present design, pictures, charts and formulas would be gone.',
    '这会用一份新文档整个替换 {path}，其现有的版式、图片、图表和公式都将丢失。',
  ],
} as const;
