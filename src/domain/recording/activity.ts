export interface ActivityQuery {
  readonly start: number;
  readonly end: number;
  /** A whole name. */
  readonly app?: string;
}

/** One window's share of a range. */
export interface WindowActivity {
  readonly app: string;
  readonly title: string;
  readonly url: string;
  readonly path: string;
  /** While it had the focus and the user was there. */
  readonly activeMs: number;
  /** In which it was in front. */
  readonly frames: number;
  readonly firstSeen: number;
  readonly lastSeen: number;
}

export interface Activity {
  /** By time, then by frames. */
  readonly windows: readonly WindowActivity[];
  /** All that were seen in the range, whatever app was asked for. */
  readonly apps: readonly string[];
  /** The last text of each of the leading windows. */
  readonly texts: readonly {
    readonly app: string;
    readonly title: string;
    readonly at: number;
    readonly frameId: number;
    readonly text: string;
  }[];
  readonly lastFrameAt: number | undefined;
  readonly lastAudioAt: number | undefined;
}

/** Adds up the windows of each app, by time and then by frames. */
export function byApp(windows: readonly WindowActivity[]): WindowActivity[] {
  const apps = new Map<string, WindowActivity>();
  for (const window of windows) {
    const sum = apps.get(window.app) ?? { ...window, title: '', activeMs: 0, frames: 0 };
    apps.set(window.app, {
      ...sum,
      activeMs: sum.activeMs + window.activeMs,
      frames: sum.frames + window.frames,
      firstSeen: Math.min(sum.firstSeen, window.firstSeen),
      lastSeen: Math.max(sum.lastSeen, window.lastSeen),
    });
  }
  return [...apps.values()].sort(busiestFirst);
}

export function busiestFirst(a: WindowActivity, b: WindowActivity): number {
  return b.activeMs - a.activeMs || b.frames - a.frames;
}
