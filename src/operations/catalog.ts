import { captureOperations } from './capture.ts';
import { controlOperations } from './control.ts';
import { liveOperations } from './live.ts';
import type { Operation } from './operation.ts';
import { searchOperations } from './search.ts';
import { statusOperations } from './status.ts';

/** In the order in which tools are listed: what an agent needs most comes first. */
export const OPERATIONS: readonly Operation[] = [
  ...liveOperations,
  ...searchOperations,
  ...captureOperations,
  ...statusOperations,
  ...controlOperations,
];
