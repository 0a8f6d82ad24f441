export const remoteStrings = {
  'settings.remote': ['Remote', '远程'],
  'remote.desktopOnly': [
    'Remote control can be seen and changed only in the desktop app’s own window.',
    '远程控制只能在桌面应用自己的窗口中查看和更改。',
  ],

  'remote.share': ['Use this computer from a browser or a phone', '从浏览器或手机使用这台电脑'],
  'remote.share.hint': [
    'Whoever has the link can read your sessions, approve calls and run commands as you.',
    '任何拿到链接的人都可以查看你的会话、批准调用，并以你的身份运行命令。',
  ],
  'remote.staying': [
    'Cairn stays open for your browser or phone',
    'Cairn 保持运行，以便你从浏览器或手机使用',
  ],
  'remote.reach': ['Who can connect', '谁可以连接'],
  'remote.reach.loopback': [
    'Only this computer, or an SSH tunnel or proxy on it',
    '仅这台电脑，或其上的 SSH 隧道或代理',
  ],
  'remote.reach.network': ['Any device on this computer’s networks', '这台电脑所在网络中的任何设备'],
  'remote.reach.warning': [
    'The connection is not encrypted. Anyone who can watch the network can take the link and run commands on this computer. Use this only on a network that you trust.',
    '连接未加密。任何能监听该网络的人都可以截获链接，并在这台电脑上运行命令。请仅在你信任的网络中使用。',
  ],
  'remote.port': ['Port', '端口'],
  'remote.names': ['Names of a TLS proxy (optional)', 'TLS 代理的域名（可选）'],
  'remote.apply': ['Apply', '应用'],
  'remote.link': ['Link', '链接'],
  'remote.link.address': ['Address in the link', '链接中的地址'],
  'remote.link.hint': ['Scan the code with a phone’s camera.', '用手机相机扫描二维码。'],
  'remote.link.loopback': [
    'A phone can open this address only through an SSH tunnel.',
    '手机只能通过 SSH 隧道打开此地址。',
  ],
  'remote.qr': ['The link as a QR code', '链接的二维码'],
  'remote.renew': ['Make a new link', '生成新链接'],
  'remote.renew.hint': [
    'A new link disconnects every browser and phone.',
    '生成新链接会断开所有浏览器和手机。',
  ],
  'remote.portTaken': ['Port {port} is in use. Choose another.', '端口 {port} 已被占用。请选择其他端口。'],
  'remote.portRefused': [
    'Cairn may not listen on port {port} ({detail}). Choose another.',
    'Cairn 无法监听端口 {port}（{detail}）。请选择其他端口。',
  ],
  'remote.badName': [
    '"{name}" is not a host name. Write one such as cairn.example.com, with no path.',
    '“{name}”不是主机名。请写成 cairn.example.com 这样的形式，不要带路径。',
  ],
  'remote.queueByTouch': ['Queue a message', '输入消息加入队列'],
  'remote.cannotCopy': [
    'This browser does not let the page copy. Select the text and copy it yourself.',
    '此浏览器不允许页面复制。请选中文本后手动复制。',
  ],

  'remote.drive': ['Work on another machine', '在另一台机器上工作'],
  'remote.drive.hint': [
    'Run "cairn serve" there. This window then shows its sessions, while yours go on here.',
    '在那台机器上运行“cairn serve”。此窗口将显示它的会话，本机的会话则继续运行。',
  ],
  'remote.daemonLink': ['The link that it printed', '它输出的链接'],
  'remote.daemonLink.other': ['Replace it with another link', '换用另一个链接'],
  'remote.connect': ['Connect', '连接'],
  'remote.connectAnyway': ['Connect anyway', '仍然连接'],
  'remote.connecting': ['Connecting…', '正在连接…'],
  'remote.connected': ['Connected', '已连接'],
  'remote.open': ['Open', '打开'],
  'remote.forget': ['Forget', '移除'],
  'remote.plainHttp': [
    'The connection to {host} would not be encrypted. Anyone who can watch the network could take the token and run commands there. An SSH tunnel or an https address is safer.',
    '到 {host} 的连接不会加密。任何能监听该网络的人都可以截获令牌，并在那台机器上运行命令。使用 SSH 隧道或 https 地址更安全。',
  ],

  'remote.machine': ['Machine', '机器'],
  'remote.here': ['On this computer', '在这台电脑上'],
  'remote.on': ['On {host}', '在 {host} 上'],
  'remote.windowTitle': ['Cairn on {host}', 'Cairn（{host}）'],
  'remote.daemon.asks': ['On {host}: {question}', '在 {host} 上：{question}'],
  'remote.back': ['Back to this computer', '回到这台电脑'],
  'remote.goTo': ['Go to {host}', '前往 {host}'],
  'remote.waitingHere': [
    '{count} {count|session waits|sessions wait} on this computer',
    '这台电脑上有 {count} 个会话在等待',
  ],
  'remote.waitingThere': [
    '{count} {count|session waits|sessions wait} on {host}',
    '{host} 上有 {count} 个会话在等待',
  ],

  'remote.badLink': [
    'This is not a link. Paste the whole line that "cairn serve" printed, from "http" on.',
    '这不是链接。请粘贴“cairn serve”输出的整行内容（从“http”开始）。',
  ],
  'remote.noToken': [
    'This link has no token. Paste the whole of it, with the part from "?token=" on.',
    '此链接没有令牌。请粘贴完整的链接，包括“?token=”及其后的部分。',
  ],
  'remote.tokenRefused': [
    '{host} refused the token. Paste its current link. A daemon makes a new one at each start, unless CAIRN_SERVE_TOKEN is set.',
    '{host} 拒绝了令牌。请粘贴它当前的链接。除非设置了 CAIRN_SERVE_TOKEN，守护进程每次启动都会生成新链接。',
  ],
  'remote.tokenGone': [
    'The token for {host} cannot be read. Unlock the keyring and restart Cairn, or paste the link again.',
    '无法读取 {host} 的令牌。请解锁钥匙串并重启 Cairn，或重新粘贴链接。',
  ],
  'remote.hostRefused': [
    'The daemon does not answer to the name {host}. Start it with --allow-host and that name.',
    '守护进程不接受名称 {host}。请在启动时用 --allow-host 指定该名称。',
  ],
  'remote.daemon.unreachable': [
    '{host} cannot be reached ({detail}). Check that the daemon is running, and any tunnel or proxy to it.',
    '无法连接到 {host}（{detail}）。请检查守护进程以及通往它的隧道或代理是否在运行。',
  ],
  'remote.badCertificate': [
    'The certificate of {host} is not trusted ({detail}). Check its name and date, or add its authority to this computer’s trusted ones.',
    '{host} 的证书不受信任（{detail}）。请检查证书的名称和有效期，或将其颁发机构加入这台电脑的信任列表。',
  ],
  'remote.notCairn': [
    '{host} did not answer as Cairn does ({detail}). Check the link, and that a proxy passes WebSockets on.',
    '{host} 的响应不像 Cairn（{detail}）。请检查链接，并确认代理会转发 WebSocket。',
  ],
  'remote.otherVersion': [
    '{host} runs another version of Cairn (protocol {detail}, and this app has {own}). Update the older one.',
    '{host} 运行的是另一个版本的 Cairn（协议 {detail}，本应用为 {own}）。请更新较旧的一方。',
  ],
  'remote.lost': ['The connection to {host} was lost. Trying again…', '与 {host} 的连接已断开。正在重试…'],
} as const;
