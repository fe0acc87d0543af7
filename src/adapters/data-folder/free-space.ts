import { statfs } from 'node:fs/promises';

/** Weeks of text fit in what is left, and the rest of the machine needs some too. A small disk keeps a tenth of itself. */
const RESERVE = { bytes: 500e6, share: 0.1 };

/** Why no more pictures should be written to this folder, if that is so. */
export async function whyNoPictures(folder: string): Promise<string | undefined> {
  const disk = await statfs(folder).catch(() => undefined);
  if (!disk) return undefined;
  const reserve = Math.min(RESERVE.bytes, RESERVE.share * disk.blocks * disk.bsize);
  if (disk.bavail * disk.bsize >= reserve) return undefined;
  return `The disk has less than ${Math.ceil(reserve / 1e6)} MB free, so text is stored but pictures are not. Free some space, or set a disk budget, and they resume by themselves.`;
}
