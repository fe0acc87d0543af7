import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import x11 from 'x11';

/** A bare X client, to do what compositors and lockers do. */
export async function connectToX({ display }) {
  const { client, screen } = await promisify(x11.createClient)({ display });
  // The desktop may be stopped first.
  client.on('error', () => {});
  onTestFinished(() => void client.stream.destroy());
  return { client, root: screen[0].root };
}
