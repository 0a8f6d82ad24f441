export const desktopToolStrings = {
  'tool.screenshot': ['Screenshot', '截屏'],
  'tool.computer': ['Mouse and keyboard', '鼠标和键盘'],
  'tool.clipboard': ['Clipboard', '剪贴板'],
  'tool.notify': ['Notify', '通知'],
  'tool.system_info': ['System information', '系统信息'],
  'tool.applescript': ['AppleScript', 'AppleScript'],

  'approval.title.tool.screenshot': ['Take a screenshot?', '要截屏吗？'],
  'approval.title.tool.computer': ['Use your mouse and keyboard?', '要使用你的鼠标和键盘吗？'],
  'approval.title.tool.clipboard': ['Use your clipboard?', '要使用你的剪贴板吗？'],
  'approval.title.tool.applescript': ['Run this AppleScript?', '要运行此 AppleScript 吗？'],

  'reason.seesScreen': ['The model will see whatever is on your screen.', '模型将看到你屏幕上的所有内容。'],
  'reason.drivesScreen': [
    'This acts as you, in whichever program is there.',
    '此操作会以你的身份作用于屏幕上的程序。',
  ],
  'reason.appleScript': ['A script can control any app, as you.', '脚本可以以你的身份控制任何应用。'],
  'reason.readsClipboard': ['The clipboard may hold a password.', '剪贴板中可能含有密码。'],
  'reason.writesClipboard': ['This replaces what is on your clipboard.', '此操作会替换剪贴板中的内容。'],

  'desktop.screenshot': ['Send a picture of your main screen to the model', '将主屏幕的截图发送给模型'],
  'desktop.readClipboard': ['Send the text on your clipboard to the model', '将剪贴板中的文本发送给模型'],
  'computer.type': ['Type: {text}', '输入：{text}'],
  'computer.key': ['Press {key}', '按下 {key}'],
  'computer.move': [
    'Move to ({x}, {y}) of {width} × {height}',
    '移动到 ({x}, {y})，屏幕为 {width} × {height}',
  ],
  'computer.drag': [
    'Drag from ({x}, {y}) to ({toX}, {toY}) of {width} × {height}',
    '从 ({x}, {y}) 拖动到 ({toX}, {toY})，屏幕为 {width} × {height}',
  ],
  'computer.click.left': [
    'Click {count} {count|time|times} at ({x}, {y}) of {width} × {height}',
    '在 ({x}, {y}) 点击 {count} 次，屏幕为 {width} × {height}',
  ],
  'computer.click.middle': [
    'Middle-click {count} {count|time|times} at ({x}, {y}) of {width} × {height}',
    '在 ({x}, {y}) 中键点击 {count} 次，屏幕为 {width} × {height}',
  ],
  'computer.click.right': [
    'Right-click {count} {count|time|times} at ({x}, {y}) of {width} × {height}',
    '在 ({x}, {y}) 右键点击 {count} 次，屏幕为 {width} × {height}',
  ],
  'computer.scroll.up': ['Scroll up at ({x}, {y})', '在 ({x}, {y}) 向上滚动'],
  'computer.scroll.down': ['Scroll down at ({x}, {y})', '在 ({x}, {y}) 向下滚动'],
  'computer.scroll.left': ['Scroll left at ({x}, {y})', '在 ({x}, {y}) 向左滚动'],
  'computer.scroll.right': ['Scroll right at ({x}, {y})', '在 ({x}, {y}) 向右滚动'],

  'desktop.wayland': [
    'Wayland lets no program see or drive the whole screen. Log in to an X11 session to use this.',
    'Wayland 不允许程序查看或操控整个屏幕。请登录 X11 会话以使用此功能。',
  ],
  'desktop.noDisplay': [
    'There is no X11 display. Start Cairn from a desktop session.',
    '没有 X11 显示。请从桌面会话中启动 Cairn。',
  ],
  'desktop.noXdotool': [
    'This needs xdotool. Install the xdotool package.',
    '此功能需要 xdotool。请安装 xdotool 软件包。',
  ],
  'desktop.noNotifications': [
    'This desktop shows no notifications. Install libnotify, then restart Cairn.',
    '此桌面不支持通知。请安装 libnotify，然后重启 Cairn。',
  ],
  'desktop.noRecording': [
    'macOS has not allowed Cairn to see the screen, and asks only the first time. In System Settings, turn Cairn on under Privacy & Security, Screen Recording, then restart Cairn.',
    'macOS 尚未允许 Cairn 查看屏幕，且只在第一次询问。请在“系统设置”的“隐私与安全性”›“屏幕录制”中允许 Cairn，然后重启它。',
  ],
  'desktop.noAccessibility': [
    'Allow Cairn under Privacy & Security, Accessibility in System Settings.',
    '请在“系统设置”的“隐私与安全性”›“辅助功能”中允许 Cairn。',
  ],
  'desktop.noPicture': [
    'The system gave no picture of the screen. Unlock it, and try again.',
    '系统未提供屏幕图像。请解锁屏幕后重试。',
  ],
} as const;
