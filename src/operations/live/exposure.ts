import { z } from 'zod';
import { isBrowserApp } from '../../domain/privacy/exclusions.ts';
import { defineOperation, text } from '../operation.ts';

function adviceFor(app: string, why: 'absent' | 'hung'): string {
  if (why === 'hung') return 'It does not answer.';
  if (process.platform === 'darwin')
    return 'Allow accessibility in System Settings > Privacy & Security, for the app that starts Afterimage.';
  if (/term|rxvt|kitty|alacritty/i.test(app))
    return 'A terminal is read from its pixels, so nothing is lost.';
  if (isBrowserApp(app) || process.platform === 'win32')
    return 'Restart it while Afterimage records, or start it with --force-renderer-accessibility.';
  return 'Restart it while Afterimage records. Electron may need --force-renderer-accessibility, Qt QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1, Java the ATK wrapper, and GTK that NO_AT_BRIDGE is not set.';
}

export const exposure = defineOperation({
  name: 'accessibility-status',
  title: 'Which apps expose their controls',
  description: 'Names the open apps that have no accessibility tree, and says how to change that.',
  effect: 'read',
  input: z.object({}),
  output: z.object({
    obstacle: z.string().nullable(),
    silent: z.array(z.object({ app: z.string(), advice: z.string() })),
  }),
  async run(_, { ask, actors }) {
    const obstacle = await ask(actors.accessibility, 'obstacle', undefined);
    if (obstacle) return { obstacle, silent: [] };
    const windows = await ask(actors.screen, 'windows', undefined);
    const glances = await Promise.all(
      windows.map((window) => ask(actors.accessibility, 'glance', { ...window, scale: 1 })),
    );
    const silent = [...new Set(windows.map(({ app }) => app))].flatMap((app) => {
      const its = glances.filter((_, index) => windows[index]?.app === app);
      const why = (['absent', 'hung'] as const).find((each) => its.every((glance) => glance === each));
      return why ? [{ app, advice: adviceFor(app, why) }] : [];
    });
    return { obstacle: null, silent };
  },
  present({ obstacle, silent }) {
    if (obstacle) return [text(`Controls and URLs are not read, as ${obstacle}.`)];
    const lines = silent.map(({ app, advice }) => `${app} exposes no controls. ${advice}`);
    return [text(lines.join('\n') || 'No open app hides its controls.')];
  },
});
