import { spawn, type ChildProcess } from 'node:child_process';
import { windowsProgram } from './find-program';

/**
 * Waits for its input to close, and ends every process that has the marker in its environment, whoever its parent was.
 * A process is read and ended through one handle, so an id that has been reused cannot mislead it. A program with a window,
 * such as Word, may hold the user's unsaved work, and is left with its children.
 *
 * Windows PowerShell compiles it as C# 5, and cmd.exe passes on no variable of over 8,191 characters.
 */
const SOURCE = `
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;

public static class Sweep {
  [DllImport("kernel32")] static extern IntPtr OpenProcess(int rights, bool inherit, int id);
  [DllImport("kernel32")] static extern bool CloseHandle(IntPtr process);
  [DllImport("kernel32")] static extern bool TerminateProcess(IntPtr process, int code);
  [DllImport("kernel32")] static extern bool ReadProcessMemory(IntPtr process, IntPtr at, byte[] into, IntPtr size, IntPtr done);
  [DllImport("ntdll")] static extern int NtQueryInformationProcess(IntPtr process, int kind, long[] into, int size, IntPtr done);

  const int QueryReadAndEnd = 0x411, BasicFacts = 0, BlockOf32Bits = 26, MaxEnvironmentBytes = 1 << 24;

  class Marked { public IntPtr Handle; public long Parent; public bool HasWindow; }

  public static void Run(string marker, long since) {
    Console.In.ReadToEnd();
    for (int round = 0; round < 8; round++) {
      var marked = Find(marker, DateTime.FromFileTimeUtc(since));
      bool hasEndedAny = false;
      foreach (var each in marked.Values) {
        if (!IsOnScreen(each, marked) && TerminateProcess(each.Handle, 1)) hasEndedAny = true;
        CloseHandle(each.Handle);
      }
      if (!hasEndedAny) return;
    }
  }

  static Dictionary<long, Marked> Find(string marker, DateTime since) {
    var marked = new Dictionary<long, Marked>();
    foreach (var process in Process.GetProcesses()) {
      var handle = IntPtr.Zero;
      try {
        // What is older than Cairn, such as the system's own processes, is never read.
        if (process.StartTime.ToUniversalTime() < since) continue;
        handle = OpenProcess(QueryReadAndEnd, false, process.Id);
        long[] facts = Query(handle, BasicFacts, 6);
        if (!EnvironmentOf(handle, facts[1]).Contains("\\0" + marker)) continue;

        marked[process.Id] = new Marked { Handle = handle, Parent = facts[5], HasWindow = process.MainWindowHandle != IntPtr.Zero };
        handle = IntPtr.Zero;
      } catch (Exception) {
        // It has ended, or is another user's.
      } finally {
        if (handle != IntPtr.Zero) CloseHandle(handle);
      }
    }
    return marked;
  }

  // Reused ids can make the parents a circle, so the steps are counted.
  static bool IsOnScreen(Marked process, Dictionary<long, Marked> marked) {
    for (int steps = 0; !process.HasWindow; steps++)
      if (steps == marked.Count || !marked.TryGetValue(process.Parent, out process)) return false;
    return true;
  }

  // The offsets are of PEB.ProcessParameters, and of its Environment and EnvironmentSize.
  static string EnvironmentOf(IntPtr process, long block) {
    long narrowBlock = Query(process, BlockOf32Bits, 1)[0];
    bool isNarrow = narrowBlock != 0;
    Func<long, long> numberAt = at => isNarrow
      ? BitConverter.ToUInt32(Read(process, at, 4), 0)
      : BitConverter.ToInt64(Read(process, at, 8), 0);

    long parameters = numberAt(isNarrow ? narrowBlock + 0x10 : block + 0x20);
    long start = numberAt(parameters + (isNarrow ? 0x48 : 0x80));
    long size = numberAt(parameters + (isNarrow ? 0x290 : 0x3F0));
    return "\\0" + Encoding.Unicode.GetString(Read(process, start, Math.Min(size, MaxEnvironmentBytes)));
  }

  static long[] Query(IntPtr process, int kind, int count) {
    var numbers = new long[count];
    if (NtQueryInformationProcess(process, kind, numbers, count * 8, IntPtr.Zero) != 0) throw new InvalidOperationException();
    return numbers;
  }

  static byte[] Read(IntPtr process, long at, long size) {
    var bytes = new byte[size];
    if (!ReadProcessMemory(process, (IntPtr)at, bytes, (IntPtr)size, IntPtr.Zero)) throw new InvalidOperationException();
    return bytes;
  }
}`;

/** With its module's name, PowerShell need not search every module for the command. */
const COMMAND =
  'Microsoft.PowerShell.Utility\\Add-Type $env:CAIRN_SWEEP; [Sweep]::Run($env:CAIRN_MARKER, $env:CAIRN_SINCE)';

/** Windows counts time from 1601, in tenths of a microsecond. */
const MS_FROM_1601_TO_1970 = 11_644_473_600_000;

/**
 * Starts the sweep for Windows' own programs. A job object would need an addon, and would lie inside the job that Node keeps
 * its children in, which would close a document that a command had opened as soon as Cairn quit.
 */
export function spawnWindowsSweep(marker: string): ChildProcess {
  const system = { SystemRoot: process.env.SystemRoot };
  const shell = windowsProgram('cmd', system);
  const powerShell = shell.replace(/cmd\.exe$/, 'WindowsPowerShell\\v1.0\\powershell.exe');
  const since = `${Math.floor(performance.timeOrigin) + MS_FROM_1601_TO_1970}0000`;

  // Node's own children end with it. PowerShell must outlive it, so cmd.exe stands between them.
  return spawn(`"${powerShell}" -NoProfile -NonInteractive -InputFormat None -Command "${COMMAND}"`, {
    shell,
    cwd: '/',
    env: { ...system, CAIRN_SWEEP: SOURCE, CAIRN_MARKER: marker, CAIRN_SINCE: since },
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
}
