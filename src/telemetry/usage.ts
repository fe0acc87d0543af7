export interface Usage {
  /** Since the process began. */
  readonly cpuMs: number;
  readonly residentBytes: number;
}

export function ownUsage(): Usage {
  const { user, system } = process.cpuUsage();
  return { cpuMs: (user + system) / 1000, residentBytes: process.memoryUsage.rss() };
}

const children = new Map<object, Usage>();
let departedCpuMs = 0;

/** Children tell their own usage with each answer, which works on every platform and wakes nobody. */
export function noteChildUsage(child: object, usage: Usage): void {
  children.set(child, usage);
}

export function noteChildGone(child: object): void {
  departedCpuMs += children.get(child)?.cpuMs ?? 0;
  children.delete(child);
}

/** Of the daemon, its threads and its children. */
export function totalUsage(): Usage {
  const all = [ownUsage(), ...children.values()];
  return {
    cpuMs: all.reduce((sum, { cpuMs }) => sum + cpuMs, departedCpuMs),
    residentBytes: all.reduce((sum, { residentBytes }) => sum + residentBytes, 0),
  };
}
