import { contextBridge, ipcRenderer } from 'electron';

/** The ports of two mirrors, this computer's and a daemon's: the page gets no other way to the main process. */
for (const [name, channel] of Object.entries({ cairnPort: 'mirror', cairnDaemonPort: 'daemon-mirror' })) {
  contextBridge.exposeInMainWorld(name, {
    send: (message: unknown): void => ipcRenderer.send(channel, message),
    listen: (listener: (message: unknown) => void): void => {
      ipcRenderer.on(channel, (_, message: unknown) => listener(message));
    },
  });
}
