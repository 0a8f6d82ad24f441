import { contextBridge, ipcRenderer } from 'electron';

/** The mirror's port, and nothing else: the page gets no other way to the main process. */
contextBridge.exposeInMainWorld('cairnPort', {
  send: (message: unknown): void => ipcRenderer.send('mirror', message),
  listen: (listener: (message: unknown) => void): void => {
    ipcRenderer.on('mirror', (_, message: unknown) => listener(message));
  },
});
