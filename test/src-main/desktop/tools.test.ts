import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Approve } from '../../../core/permissions/approval-broker';
import { phrase } from '../../../resources/translations';
import { inputOf, type Args } from '../../../src-main/desktop/tools/computer-input';
import { desktopTools } from '../../../src-main/desktop/tools/desktop-tools';
import { screenshotSize } from '../../../src-main/desktop/tools/geometry';
import { appleScriptCommand, inputCommand } from '../../../src-main/desktop/tools/input-commands';
import { notify } from '../../../src-main/desktop/tools/small-tools';
import { stepAside } from '../../../src-main/desktop/tools/step-aside';
import { desktopReadiness } from '../../../src-main/desktop/tools/tool-states';
import { startEngine, testTool } from '../../support/engine';
import { many } from '../../support/limits';
import { columnOf } from '../../support/manual';

vi.mock('electron', () => ({
  app: { hide() {}, show() {} },
  Notification: class extends EventEmitter {
    static isSupported = () => true;
    show() {
      this.emit('show');
    }
  },
}));

const RETINA = { bounds: { x: 0, y: 0, width: 1920, height: 1080 }, scaleFactor: 2 };
const AWKWARD = `--help "; $(echo x) \`y\` '@ %PATH%\n`;

const commandFor = (args: Args, platform: NodeJS.Platform) =>
  inputCommand(inputOf(args, RETINA, platform), platform, { SystemRoot: 'D:\\Win' });

test("a screenshot's pixel becomes points on macOS, and pixels elsewhere", () => {
  const middle = { action: 'move', x: 699, y: 393 } as const;

  expect(screenshotSize(RETINA)).toEqual({ width: 1398, height: 787 });
  expect(inputOf(middle, RETINA, 'darwin')).toEqual({ action: 'move', at: { x: 960, y: 540 } });
  expect(inputOf(middle, RETINA, 'win32')).toEqual({ action: 'move', at: { x: 1921, y: 1080 } });
});

test('text reaches each system as data, beside a command that is the same for any text', () => {
  const commands = (text: string) =>
    (['linux', 'darwin', 'win32'] as const).map((platform) => commandFor({ action: 'type', text }, platform));
  const [linux, mac, windows] = commands(AWKWARD);
  const plain = commands('a');

  expect([linux.args, mac.args.slice(0, -1), windows.args]).toEqual([
    plain[0].args,
    plain[1].args.slice(0, -1),
    plain[2].args,
  ]);
  expect([linux.input, JSON.parse(mac.args.at(-1)).text, JSON.parse(windows.env.CAIRN_INPUT).text]).toEqual(
    Array(3).fill(AWKWARD),
  );
  expect(windows.program).toBe('D:\\Win\\System32\\WindowsPowerShell\\v1.0\\powershell.exe');
  expect(windows.args.join(' ').length).toBeLessThan(32_000);
  expect(appleScriptCommand(AWKWARD)).toMatchObject({ args: ['-l', 'AppleScript', '-'], input: AWKWARD });
});

test('keys and scrolling are put in the terms of each system', () => {
  const key = { action: 'key', key: 'Ctrl+Shift+T' } as const;
  const { keys } = JSON.parse(commandFor(key, 'darwin').args.at(-1));

  expect(commandFor(key, 'linux').args).toEqual(['key', '--clearmodifiers', 'ctrl+shift+t']);
  expect(keys.map(({ mac, windows }) => [mac, windows])).toEqual([
    [59, 0x11],
    [56, 0x10],
    [17, 0x54],
  ]);
  expect(commandFor({ action: 'scroll', x: 0, y: 0, direction: 'up' }, 'linux').args.join(' ')).toBe(
    'mousemove 1 1 click --repeat 3 --delay 40 4',
  );
});

test.each<[Args, string]>([
  [{ action: 'click', x: 1398, y: 0 }, 'outside the screen, which is 1398 by 787'],
  [{ action: 'drag', x: 1, y: 1 }, 'needs to_x'],
  [{ action: 'key', key: 'exec' }, 'is not a key'],
  [{ action: 'key', key: 'a+b' }, 'is not a key'],
  [{ action: 'type', text: 'a\u001Bb' }, 'control characters'],
  [{ action: 'type', text: '茶' }, 'only ASCII'],
])('the input %j is refused', (args, message) => {
  expect(() => inputOf(args, RETINA, 'darwin')).toThrow(message);
});

test('the screen is driven only while no approval waits, and only while every window stays away', async () => {
  const all = [true, true, false].map((isOnScreen) => {
    const window = {
      isDestroyed: () => false,
      hide: () => (each.isOnScreen = false),
      showInactive: () => (each.isOnScreen = true),
    };
    const each = { isOnScreen, window };
    return each;
  });
  const onScreen = () => all.map(({ isOnScreen }) => isOnScreen);
  const windows: any = Object.assign(new EventEmitter(), { all });
  const approvals = { count: 1 };
  const aside = stepAside(windows, async (): Promise<any> => ({ approvals }));
  const { signal: stop } = new AbortController();

  const work = vi.fn<(signal: AbortSignal) => Promise<void>>(async (signal) => {
    expect([onScreen(), signal.aborted]).toEqual([[false, false, false], false]);
    all[1].window.showInactive();
    windows.emit('changed');
    signal.throwIfAborted();
  });
  await expect(aside(stop, work)).rejects.toThrow('another approval');
  expect(work).not.toHaveBeenCalled();

  approvals.count = 0;
  await expect(aside(stop, work)).rejects.toThrow('window came back');
  expect(onScreen()).toEqual([true, true, false]);
});

test.each<[NodeJS.Platform, object, (string | undefined)[]]>([
  [
    'linux',
    { DISPLAY: ':0', WAYLAND_DISPLAY: 'wayland-0' },
    ['desktop.wayland', 'desktop.wayland', undefined],
  ],
  ['linux', {}, ['desktop.noDisplay', 'desktop.noDisplay', undefined]],
  ['linux', { DISPLAY: ':0', PATH: '/nowhere' }, ['ready', 'desktop.noXdotool', undefined]],
  ['win32', {}, ['ready', 'ready', undefined]],
  ['darwin', {}, ['ready', 'ready', 'ready']],
])('on %s with %j, screenshot, computer and applescript are %j', (platform, env, expected) => {
  const { screenshot, computer, applescript } = desktopReadiness({ ...env }, platform);
  expect([screenshot, computer, applescript].map((each) => each?.detail?.key ?? each?.status)).toEqual(
    expected,
  );
});

test.each([
  ['bypass', ['ok', 'ok'], 2],
  ['plan', ['ok', 'denied'], 1],
] as const)(
  'in %s mode, seeing and driving ask whatever the rules allow, and end %j',
  async (mode, outcomes, count) => {
    const reason = phrase('reason.drivesScreen');
    const tools = [
      testTool('see', { effects: () => ({ question: reason }) }),
      testTool('drive', { effects: () => ({ question: reason, action: { target: 'click', reason } }) }),
    ];
    const approve = vi.fn<Approve>(async () => ({ decision: 'allow' }));
    const config = 'permissions: {allow: [see, drive, "*"]}';
    const { calls } = await startEngine({ mode, config, host: { approve, features: [{ tools }] } });

    expect((await calls({ name: 'see' }, { name: 'drive' })).map(({ outcome }) => outcome)).toEqual(outcomes);
    expect(approve.mock.calls.map(([request]) => request.rules)).toEqual(
      Array.from({ length: count }, () => []),
    );
  },
);

test("the manual's tables name exactly the desktop's tools", () => {
  const names = desktopTools(undefined, undefined)
    .tools.map(({ name }) => name)
    .sort();

  expect(columnOf('docs/tools.md', 'Only in the desktop app', 'Tool')).toEqual(names);
  expect([...new Set(columnOf('docs/desktop-tools.md', 'Desktop tools', 'Tool'))]).toEqual(names);
});

test('the seventh notification in a minute is refused, and a minute later there is room again', async () => {
  const { calls, call } = await startEngine({ host: { features: [{ tools: [notify({} as any)] }] } });
  const results = await calls(...many(7, (index) => ({ name: 'notify', args: { title: `News ${index}` } })));

  expect(results.map(({ outcome }) => outcome)).toEqual([...many(6, () => 'ok'), 'error']);
  expect(results[6].output).toContain('6 notifications a minute. Say it in your answer');

  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await call('notify', { title: 'Later' })).outcome).toBe('ok');
});

test('more text than can be typed at once is refused', () => {
  const { schema } = desktopTools(undefined, undefined).tools.find(({ name }) => name === 'computer');
  expect(() => schema.parse({ action: 'type', text: 'x'.repeat(2001) })).toThrow('2000 characters');
});
