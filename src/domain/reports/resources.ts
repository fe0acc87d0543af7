import type { Properties } from './events.ts';

/** The daemon and its children together. */
export interface ResourceSample {
  /** Since the sample before, where 100 is one core. */
  readonly cpuPercent: number;
  readonly memoryGb: number;
}

/** The samples since the last attempt to report. */
export interface ResourceWindow {
  readonly samples: number;
  readonly last: ResourceSample;
  readonly sum: ResourceSample;
  readonly max: ResourceSample;
}

const NOTHING = { cpuPercent: 0, memoryGb: 0 };
export const EMPTY_WINDOW: ResourceWindow = { samples: 0, last: NOTHING, sum: NOTHING, max: NOTHING };

export function withSample({ samples, sum, max }: ResourceWindow, last: ResourceSample): ResourceWindow {
  return {
    samples: samples + 1,
    last,
    sum: { cpuPercent: sum.cpuPercent + last.cpuPercent, memoryGb: sum.memoryGb + last.memoryGb },
    max: {
      cpuPercent: Math.max(max.cpuPercent, last.cpuPercent),
      memoryGb: Math.max(max.memoryGb, last.memoryGb),
    },
  };
}

export function windowProperties(
  { samples, last, sum, max }: ResourceWindow,
  systemMemoryGb: number,
): Properties {
  return {
    total_memory_gb: last.memoryGb,
    system_total_memory_gb: systemMemoryGb,
    memory_usage_percent: (100 * last.memoryGb) / systemMemoryGb,
    total_cpu_percent: last.cpuPercent,
    telemetry_window_samples: samples,
    window_cpu_percent_mean: sum.cpuPercent / samples,
    window_cpu_percent_max: max.cpuPercent,
    window_memory_gb_mean: sum.memoryGb / samples,
    window_memory_gb_max: max.memoryGb,
    // Resident memory is the nearest thing that Node can read on every platform.
    window_phys_footprint_gb_max: max.memoryGb,
  };
}
