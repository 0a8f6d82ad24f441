export const updateStrings = {
  'settings.updates': ['Updates', '更新'],
  'updates.version': ['Cairn {version}', 'Cairn {version}'],
  'updates.switch': ['Check for updates', '检查更新'],
  'updates.switch.hint': [
    'Cairn looks a few times a day. It downloads and restarts only when you say so.',
    'Cairn 每天会检查几次是否有新版本。只有在你确认后才会下载和重启。',
  ],
  'updates.noFeed': [
    'This build does not look for updates. Install a newer one the way you installed this one.',
    '此版本不会检查更新。请用当初的安装方式安装新版本。',
  ],
  'updates.off': ['Checking for updates is off.', '已关闭检查更新。'],
  'updates.unchecked': ['Not checked yet.', '尚未检查。'],
  'updates.checking': ['Checking…', '正在检查…'],
  'updates.current': ['This is the latest version.', '已是最新版本。'],
  'updates.available': ['Version {version} is available.', '有新版本 {version}。'],
  'updates.byHand': [
    'Version {version} is available. Download it, and install it over this one.',
    '有新版本 {version}。请下载后覆盖安装。',
  ],
  'updates.downloading': ['Downloading version {version}… {percent}%', '正在下载 {version} 版… {percent}%'],
  'updates.ready': ['Version {version} is ready to install.', '{version} 版已可安装。'],
  'updates.installing': ['Installing version {version}…', '正在安装 {version} 版…'],
  'updates.cancel': ['Cancel', '取消'],
  'updates.check': ['Check now', '立即检查'],
  'updates.download': ['Download', '下载'],
  'updates.openPage': ['Open download page', '打开下载页面'],
  'updates.install': ['Restart and install', '重启并安装'],
  'updates.notice': ['Update available', '有可用更新'],
  'updates.checkFailed': [
    'The list of releases could not be read. Check your connection. Cairn will try again later.',
    '无法读取版本列表。请检查网络连接，Cairn 稍后会重试。',
  ],
  'updates.downloadFailed': ['The download failed ({reason}). Try again.', '下载失败（{reason}）。请重试。'],
  'updates.wrongFile': [
    'The download is not the file that was published, so it was deleted. Try again later.',
    '下载的文件与发布的文件不一致，已将其删除。请稍后重试。',
  ],
  'updates.downloadGone': [
    'The downloaded file has since been deleted or changed, so nothing was installed. Download it again.',
    '下载的文件已被删除或改动，因此没有安装。请重新下载。',
  ],
  'updates.notReplaced': [
    'The update could not be installed ({reason}). Your version is unchanged. Check that the disk has room, and try again.',
    '无法安装更新（{reason}）。当前版本未受影响。请确认磁盘空间充足后重试。',
  ],
  'updates.busy': [
    'A session, a background task, an import or a terminal is still working. Let it finish or stop it, then restart.',
    '仍有会话、后台任务、导入或终端在运行。请等它结束或将其停止，然后再重启。',
  ],
  'updates.installFailed': ['The update could not be installed', '无法安装更新'],
  'updates.desktopOnly': ['Only the desktop app updates itself.', '只有桌面应用可以自行更新。'],
} as const;
