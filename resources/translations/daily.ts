/** The composer's menus, the sidebar's marks, search and export. */
export const dailyStrings = {
  'attach.images': ['Attach images', '添加图片'],
  'attach.files': ['Attach files or images', '添加文件或图片'],
  'attach.tooMuch': [
    'A message can have {count} files, of {megabytes} MB in all. Put larger ones in the folder, and mention them with @.',
    '一条消息最多附带 {count} 个文件，总计 {megabytes} MB。更大的文件请放入文件夹，再用 @ 提及。',
  ],
  'attach.unreadable': [
    '{name} cannot be read. If it is a folder, attach its files or choose it as the session’s folder.',
    '无法读取 {name}。如果它是文件夹，请添加其中的文件，或将它选为会话的文件夹。',
  ],

  'mention.title': ['Files and folders', '文件和文件夹'],
  'mention.none': ['No file or folder matches.', '没有匹配的文件或文件夹。'],
  'mention.noFolder': ['Choose a folder to mention its files.', '选择文件夹后即可提及其中的文件。'],
  'mention.partial': ['The folder is too large to search whole.', '文件夹过大，只搜索了一部分。'],

  'sidebar.pinned': ['Pinned', '已置顶'],
  'sidebar.pin': ['Pin', '置顶'],
  'sidebar.unpin': ['Unpin', '取消置顶'],
  'sidebar.archive': ['Archive', '归档'],
  'sidebar.unarchive': ['Restore from the archive', '取消归档'],
  'sidebar.archived': ['Archived', '已归档'],
  'sidebar.wasArchived': ['Session archived', '会话已归档'],
  'sidebar.unread': ['Unread', '未读'],
  'sidebar.newIn': ['New session in {name}', '在 {name} 中新建会话'],

  'search.title': ['Search sessions', '搜索会话'],
  'search.results': ['Search results', '搜索结果'],
  'search.close': ['Close the search', '关闭搜索'],
  'search.hint': ['Search the titles and messages of every session.', '搜索所有会话的标题和消息。'],
  'search.running': ['Searching…', '正在搜索…'],
  'search.none': ['No matches', '无匹配项'],
  'search.count': ['{count} {count|session|sessions}', '{count} 个会话'],
  'search.partial': [
    'Not every session was searched. More words narrow the search.',
    '未能搜索全部会话。增加关键词可缩小范围。',
  ],
  'find.title': ['Find in this session', '在此会话中查找'],
  'find.place': ['{place} of {count}', '{place} / {count}'],
  'find.earlier': ['Earlier match', '上一个匹配项'],
  'find.later': ['Later match', '下一个匹配项'],
  'pages.later': ['Show later', '显示之后的内容'],

  'export.markdown': ['Export as Markdown', '导出为 Markdown'],
  'export.html': ['Export as HTML', '导出为 HTML'],
  'export.jsonl': ['Export as JSONL', '导出为 JSONL'],
  'export.you': ['You', '你'],
  'export.saved': ['Saved to {path}', '已保存到 {path}'],
  'export.tooLarge': [
    'The export would be over {megabytes} MB. Try Markdown, or copy the session’s log from {path}.',
    '导出内容将超过 {megabytes} MB。请改用 Markdown，或从 {path} 复制会话日志。',
  ],
} as const;
