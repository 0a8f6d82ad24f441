import { EventEmitter } from 'node:events';
import { app, desktopCapturer, Notification, systemPreferences } from 'electron';
import { expect, onTestFinished, test, vi } from 'vitest';
import { problemOf } from '../../../core/errors/user-error';
import { Attention } from '../../../src-main/desktop/attention';
import { screenshot } from '../../../src-main/desktop/tools/screenshot';
import { notify } from '../../../src-main/desktop/tools/small-tools';
import { canReplaceItself } from '../../../src-main/desktop/updates/build';
import { makeScratch } from '../../support/scratch';

vi.mock('electron', () => ({
  app: { on() {}, setBadgeCount() {} },
  desktopCapturer: { getSources: vi.fn<() => void>() },
  systemPreferences: { getMediaAccessStatus: vi.fn<() => void>() },
  Notification: class extends EventEmitter {
    static isSupported = () => true;
    show() {
      queueMicrotask(() => this.emit('failed'));
    }
    close() {}
  },
}));

const ASKING = { approvals: [{ sessionId: 'a', sessionTitle: 'Shop' }], questions: [] } as any;

function makeWindows() {
  const window = { flashFrame: vi.fn<() => void>(), isDestroyed: () => false };
  return { window, windows: { on() {}, all: [], showing: () => [], front: { window } } as any };
}

test('when macOS refuses a notification, the Dock icon bounces until the approval is answered', async () => {
  const dock = { bounce: vi.fn<() => number>(() => 7), cancelBounce: vi.fn<() => void>() };
  Object.assign(app, { dock });
  onTestFinished(() => void Object.assign(app, { dock: undefined }));
  const attention = new Attention(makeWindows().windows, ({ key }) => key);

  attention.follow(null, ASKING);
  await vi.waitFor(() => expect(dock.bounce.mock.calls).toEqual([['critical']]));
  attention.follow(null, { approvals: [], questions: [] });
  expect(dock.cancelBounce.mock.calls).toEqual([[7]]);
});

test('a desktop with no notifications lights the window in its taskbar', () => {
  vi.spyOn(Notification, 'isSupported').mockReturnValueOnce(false);
  const { window, windows } = makeWindows();

  new Attention(windows, ({ key }) => key).follow(null, ASKING);
  expect(window.flashFrame).toHaveBeenCalledWith(true);
});

test('the model is told when its notification was refused', async () => {
  const context = { session: { id: 'a' }, hideKeys: (text: string) => text } as any;
  const shown = notify(makeWindows().windows).run({ title: 'Done', message: '' }, context);
  await expect(shown).rejects.toThrow('did not show the notification');
});

test('the first screenshot makes macOS ask, and then says what to do', async () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  vi.spyOn(systemPreferences, 'getMediaAccessStatus').mockReturnValue('denied');
  const attempt = vi.spyOn(desktopCapturer, 'getSources').mockRejectedValue('Failed to get sources.');

  const taken = Promise.resolve(screenshot(undefined).run({}, {} as any));
  expect((await taken.catch(problemOf)) as any).toMatchObject({ message: { key: 'desktop.noRecording' } });
  expect(attempt).toHaveBeenCalledOnce();
});

test('the app replaces itself only where the system lets it, and never replaces another app', () => {
  const { root, remove } = makeScratch();
  onTestFinished(remove);
  const can = (platform: NodeJS.Platform, execPath: string, env = {}, isSigned = false) =>
    canReplaceItself({ page: '', isSigned }, { platform, env, execPath });
  const image = { APPIMAGE: `${root}/Cairn.AppImage`, APPDIR: '/tmp/.mount_a' };

  expect({
    windows: can('win32', 'C:\\Cairn.exe'),
    signedMac: can('darwin', '/Applications/Cairn.app/Cairn', {}, true),
    appImage: can('linux', '/tmp/.mount_a/cairn', image),
  }).toEqual({ windows: true, signedMac: true, appImage: true });
  expect([
    can('darwin', '/Applications/Cairn.app/Cairn'),
    can('darwin', '/Volumes/Cairn/Cairn.app/Cairn', {}, true),
    can('linux', '/opt/Cairn/cairn'),
    can('linux', '/opt/Cairn/cairn', image),
    can('linux', '/tmp/.mount_a/cairn', { ...image, APPIMAGE: `${root}/gone/Cairn.AppImage` }),
  ]).not.toContain(true);
});
