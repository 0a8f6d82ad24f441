export const sandboxStrings = {
  'sandbox.unsupported': [
    'Cairn has no command sandbox on {platform}. Use Linux, WSL 2 or macOS, or approve commands one by one.',
    'Cairn 在 {platform} 上没有命令沙箱。请使用 Linux、WSL 2 或 macOS，或逐条批准命令。',
  ],
  'sandbox.missingProgram': [
    'The sandbox needs {program}, which was not found. Install the {package} package, then restart Cairn.',
    '沙箱需要 {program}，但未找到。请安装 {package} 软件包，然后重启 Cairn。',
  ],
  'sandbox.noNamespaces': [
    'The sandbox needs user namespaces, which this system does not allow ({detail}). Ask an administrator to allow them for bwrap and nsenter, then restart Cairn.',
    '沙箱需要用户命名空间，但此系统不允许使用（{detail}）。请让管理员为 bwrap 和 nsenter 启用该功能，然后重启 Cairn。',
  ],
  'sandbox.failed': [
    'The sandbox could not start ({detail}). Mend that and restart Cairn, or approve commands one by one.',
    '沙箱无法启动（{detail}）。请解决该问题后重启 Cairn，或逐条批准命令。',
  ],
  'sandbox.leaks': [
    'The sandbox let a trial command write outside its folder, so it is not used. Update the system and restart Cairn, or approve commands one by one.',
    '沙箱未能阻止试运行的命令在其文件夹之外写入，因此不会使用沙箱。请更新系统并重启 Cairn，或逐条批准命令。',
  ],
  'sandbox.closed': [
    'The sandbox has closed because Cairn is quitting. Run the command again after a restart.',
    'Cairn 正在退出，沙箱已关闭。请在重启后再次运行该命令。',
  ],
} as const;
