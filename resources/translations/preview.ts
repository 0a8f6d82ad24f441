export const previewStrings = {
  'preview.title': ['Preview', '预览'],
  'preview.show': ['Show the preview', '显示预览'],
  'preview.back': ['Back', '后退'],
  'preview.forward': ['Forward', '前进'],
  'preview.reload': ['Reload', '重新加载'],
  'preview.choose': ['Choose a page', '选择页面'],
  'preview.address': ['Port, address or file', '端口、地址或文件'],
  'preview.open': ['Open', '打开'],
  'preview.servers': ['Running servers', '正在运行的服务器'],
  'preview.pages': ['Pages in the folder', '文件夹中的页面'],
  'preview.empty': [
    'Ask for a web page, and it will show here. For a server that you started yourself, type its port.',
    '让 Cairn 做一个网页，它会显示在这里。如果是你自己启动的服务器，请输入它的端口。',
  ],
  'preview.size': ['Page size', '页面尺寸'],
  'preview.size.pane': ['Fit the pane', '适应面板'],
  'preview.size.phone': ['Phone', '手机'],
  'preview.size.desktop': ['Desktop', '桌面'],
  'preview.width': ['{width} px wide', '宽 {width} 像素'],

  'preview.comment': ['Comment', '评论'],
  'preview.pickHint': [
    'Click what you want changed, or use the arrow keys and Enter.',
    '点击想要修改的地方，或使用方向键和 Enter。',
  ],
  'preview.tapHint': ['Tap what you want changed.', '点按想要修改的地方。'],
  'preview.commentLabel': ['Comment on this element', '评论此元素'],
  'preview.commentPlaceholder': ['What should change?', '要改什么？'],
  'preview.sendComment': ['Send comment', '发送评论'],
  'preview.picture': ['The chosen element', '所选元素'],
  'preview.commentOpening': ['About this part of {page}:', '关于 {page} 的这一部分：'],
  'preview.pageData': ['Details from the page', '来自页面的详细信息'],

  'preview.console': ['Console', '控制台'],
  'preview.errors': ['{count} {count|error|errors}', '{count} 个错误'],
  'preview.quietConsole': ['The page has logged nothing.', '页面没有输出任何内容。'],
  'preview.sendErrors': ['Send these errors', '发送这些错误'],
  'preview.errorsSent': ['Sent', '已发送'],
  'preview.errorsOpening': [
    'The preview of {page} shows {count} {count|error|errors}. Please fix {count|it|them}.',
    '{page} 的预览中有 {count} 个错误，请修复。',
  ],
  'preview.failed': ['Could not load {url}', '无法加载 {url}'],
  'preview.failedWith': ['Could not load {url} ({status})', '无法加载 {url}（{status}）'],
  'preview.noFrame': [
    'The preview does not show frames of other sites: {host}',
    '预览不显示其他网站的框架：{host}',
  ],
  'preview.noForm': [
    'The preview does not send forms to other sites: {host}',
    '预览不会向其他网站提交表单：{host}',
  ],

  'preview.hostBlocked': ['This page wants to connect to {host}.', '此页面想要连接 {host}。'],
  'preview.allow': ['Allow', '允许'],
  'preview.allowHint': [
    'Lets this page and the agent reach {host} in this session',
    '在此会话中允许此页面和智能体访问 {host}',
  ],
  'preview.hostDenied': ['This page may not connect to {host}.', '此页面不能连接 {host}。'],
  'preview.link': ['This page leads to {url}', '此页面要前往 {url}'],
  'preview.openLink': ['Open in browser', '在浏览器中打开'],
  'preview.says': ['The page says: {text}', '页面提示：{text}'],
  'preview.ok': ['OK', '确定'],

  'preview.missing': ['There is no page at this address.', '此地址没有页面。'],
  'preview.refused': [
    'This file is not shown. It is a secret, lies outside the folder, or is closed by a rule.',
    '不显示此文件：它是机密文件、位于文件夹之外，或被规则禁止。',
  ],
  'preview.tooLarge': ['This file is too large to preview.', '此文件太大，无法预览。'],
  'preview.down': [
    'No web server answers at {page}. The page loads as soon as one starts.',
    '{page} 没有网页服务器应答。服务器启动后页面会自动加载。',
  ],
  'preview.unreachable': [
    'This browser cannot reach the preview, which uses port {port} of the machine that Cairn runs on. Let that port through your tunnel or firewall, or connect to the machine with the desktop app.',
    '此浏览器无法访问预览：预览使用 Cairn 所在机器的 {port} 端口。请让隧道或防火墙放行该端口，或使用桌面应用连接那台机器。',
  ],
  'preview.behindProxy': [
    'A preview needs a port of its own, which this proxy does not pass on. Connect to this address with the desktop app, or open Cairn at its machine’s own address.',
    '预览需要单独的端口，而此代理不会转发该端口。请使用桌面应用连接此地址，或通过那台机器自己的地址打开 Cairn。',
  ],
  'preview.notLocal': [
    'The preview shows the folder’s files and http servers on localhost, such as localhost:3000.',
    '预览只能显示文件夹中的文件和 localhost 上的 http 服务器，例如 localhost:3000。',
  ],
  'preview.outside': [
    'The preview shows only files inside the session’s folder.',
    '预览只能显示会话文件夹中的文件。',
  ],
  'preview.ownServer': [
    'That port is Cairn’s own. Type the port of your server.',
    '这是 Cairn 自己的端口。请输入你的服务器的端口。',
  ],
  'preview.unconfined': [
    'This browser cannot stop a page from sending the folder’s files to another computer. The desktop app and a current Chrome or Edge can.',
    '此浏览器无法阻止页面把文件夹中的文件发送到其他计算机。桌面应用和新版 Chrome 或 Edge 可以阻止。',
  ],
  'preview.showAnyway': ['Show this session’s pages anyway', '仍然显示此会话的页面'],
  'preview.closed': ['This preview has ended. Open the page again.', '此预览已结束。请重新打开页面。'],
  'preview.tooMany': [
    '{limit} previews are open. Close one, and try again.',
    '已打开 {limit} 个预览。请关闭一个后重试。',
  ],
} as const;
