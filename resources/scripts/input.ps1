# Carries out one input of the computer tool on Windows. CAIRN_INPUT holds that input as JSON.
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

Add-Type -TypeDefinition @'
using System;
using System.Runtime.InteropServices;

public static class Desk {
  // An INPUT that holds a KEYBDINPUT, padded to the size of its union.
  [StructLayout(LayoutKind.Sequential)]
  struct Keyboard { public ushort key, scan; public uint flags, time; public IntPtr extra; public uint pad1, pad2; }
  [StructLayout(LayoutKind.Sequential)]
  struct Input { public uint type; public Keyboard keyboard; }

  [DllImport("user32.dll")] public static extern bool SetProcessDPIAware();
  [DllImport("user32.dll")] public static extern bool SetCursorPos(int x, int y);
  [DllImport("user32.dll")] static extern void mouse_event(int flags, int x, int y, int data, IntPtr extra);
  [DllImport("user32.dll")] static extern uint SendInput(uint count, Input[] inputs, int size);

  const uint Extended = 1, Up = 2, Unicode = 4;

  public static void Mouse(int flags, int data) {
    mouse_event(flags, 0, 0, data, IntPtr.Zero);
    System.Threading.Thread.Sleep(40);
  }

  public static void Key(int key, bool isUp) {
    bool isExtended = (key >= 0x21 && key <= 0x2E) || key == 0x5B;
    Send(key, 0, (isExtended ? Extended : 0) | (isUp ? Up : 0));
  }

  public static void Write(string text) {
    foreach (char unit in text) {
      if (unit == '\n' || unit == '\t') {
        int key = unit == '\n' ? 0x0D : 0x09;
        Key(key, false);
        Key(key, true);
      } else {
        Send(0, unit, Unicode);
        Send(0, unit, Unicode | Up);
      }
    }
  }

  static void Send(int key, int scan, uint flags) {
    var keyboard = new Keyboard { key = (ushort)key, scan = (ushort)scan, flags = flags };
    var inputs = new[] { new Input { type = 1, keyboard = keyboard } };
    if (SendInput(1, inputs, Marshal.SizeOf(typeof(Input))) != 1) throw new Exception("Windows refused the key.");
  }
}
'@

function Move-Pointer($x, $y) {
  [void][Desk]::SetCursorPos($x, $y)
  Start-Sleep -Milliseconds 60
}

$wanted = $env:CAIRN_INPUT | ConvertFrom-Json
[void][Desk]::SetProcessDPIAware()
if ($wanted.at) { Move-Pointer $wanted.at.x $wanted.at.y }

switch ($wanted.action) {
  'click' {
    # The flag for letting a button go is twice that for pressing it.
    $down = @{ left = 0x2; right = 0x8; middle = 0x20 }[$wanted.button]
    foreach ($count in 1..$wanted.count) { [Desk]::Mouse($down, 0); [Desk]::Mouse($down * 2, 0) }
  }
  'drag' {
    [Desk]::Mouse(0x2, 0)
    Move-Pointer (($wanted.at.x + $wanted.to.x) / 2) (($wanted.at.y + $wanted.to.y) / 2)
    Move-Pointer $wanted.to.x $wanted.to.y
    [Desk]::Mouse(0x4, 0)
  }
  'scroll' {
    if ($wanted.down) { [Desk]::Mouse(0x800, -120 * $wanted.down) }
    if ($wanted.right) { [Desk]::Mouse(0x1000, 120 * $wanted.right) }
  }
  'type' { [Desk]::Write($wanted.text) }
  'key' {
    $codes = @($wanted.keys | ForEach-Object { $_.windows })
    foreach ($code in $codes) { [Desk]::Key($code, $false) }
    [array]::Reverse($codes)
    foreach ($code in $codes) { [Desk]::Key($code, $true) }
  }
}
