import { z } from 'zod';

/** Where the desktop app keeps the token of its own server, and that of the daemon that it drives. */
export const REMOTE_KEYS = { sharing: 'remote sharing', daemon: 'remote daemon' } as const;

const MAX_NAMES = 20;

/** How the desktop app serves its sessions to browsers. */
export const sharingSchema = z.object({
  isOn: z.boolean(),
  /** Whether other devices may connect. Otherwise the server listens on loopback only. */
  isOnNetwork: z.boolean(),
  port: z.int().min(1).max(65_535),
  /** What a proxy in front of the server is called, each with its port unless that is 443. */
  names: z.array(z.string().max(300)).max(MAX_NAMES),
});
export type SharingChoice = z.infer<typeof sharingSchema>;
