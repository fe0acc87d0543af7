import { expect, onTestFinished } from 'vitest';
import { openAccessibility } from '../../src/adapters/accessibility/open-accessibility.ts';
import { VirtualDesktop } from '../../src/adapters/virtual-desktop/desktop.ts';
import { eventually } from './eventually.js';

/**
 * A desktop with its own session and accessibility buses, which is stopped after the test. Give `desktop.buses`
 * to an `App` as its `env`. With `enabled: false`, turning accessibility on is left to the recorder.
 */
export async function startAccessibleDesktop({ enabled = true, ...options } = {}) {
  const desktop = await VirtualDesktop.start(options);
  onTestFinished(() => desktop.stop());
  desktop.buses = await desktop.startBuses();
  if (enabled) await withDevice(desktop, (device) => device.enable());
  return desktop;
}

export async function withDevice(desktop, use) {
  const device = await openAccessibility(desktop.env, () => {});
  try {
    return await use(device);
  } finally {
    device.close();
  }
}

/** The window whose title matches the regular expression, as the accessibility device takes it. */
export async function targetOf(desktop, title) {
  const { Connection } = await import('../../src/adapters/screen/x11/connection.ts');
  const { listWindows } = await import('../../src/adapters/screen/x11/stack.ts');
  const x = await Connection.open(desktop.display);
  // The library shares one table of atoms among all its connections, and each desktop has its own numbers.
  x.client.atoms = {};
  try {
    const window = (await listWindows(x)).windows.find((each) => new RegExp(title).test(each.title));
    expect(window, `a window named ${title}`).toBeDefined();
    return { ...window, scale: 1 };
  } finally {
    x.client.stream.destroy();
  }
}

/** The walk of a real window, once two in a row agree and a browser has built its page's tree. */
export function walkOf(desktop, title) {
  return withDevice(desktop, (device) => {
    let former;
    return eventually(async () => {
      const target = await targetOf(desktop, title);
      const [before, walk] = [former, await device.walk(target, 30_000)];
      former = walk;
      expect(walk).toHaveProperty('tree');
      if (/chrom/i.test(target.app)) expect(walk.url).toBeDefined();
      expect(walk.tree).toEqual(before?.tree);
      return walk;
    });
  });
}

export async function treeOf(desktop, title) {
  return (await walkOf(desktop, title)).tree;
}
