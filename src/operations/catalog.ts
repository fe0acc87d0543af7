import { controlOperations } from './control.ts';
import { skills } from './guides.ts';
import { activitySummary } from './history/activity.ts';
import { addContent } from './history/add.ts';
import { elementOperations } from './history/elements.ts';
import { exportOperations } from './history/export.ts';
import { frameOperations } from './history/frames.ts';
import { keywordOperations } from './history/keyword.ts';
import { memoryOperations } from './history/memories.ts';
import { searchOperations } from './history/search.ts';
import { queryRecordings } from './history/sql.ts';
import { tagOperations } from './history/tags.ts';
import { timelineOperations } from './history/timeline.ts';
import { typedSearch } from './history/typed-search.ts';
import { captureOperations } from './live/capture.ts';
import { liveOperations } from './live/view.ts';
import type { Operation } from './operation.ts';
import { accessLog } from './privacy/access-log.ts';
import { archiveOperations } from './privacy/archive.ts';
import { forget } from './privacy/forget.ts';
import { statusOperations } from './status.ts';
import { streamOperations } from './streams.ts';
import { telemetryOperations } from './telemetry.ts';

/** In the order in which tools are listed: what an agent needs most comes first. */
export const OPERATIONS: readonly Operation[] = [
  ...liveOperations,
  ...searchOperations,
  activitySummary,
  ...keywordOperations,
  ...frameOperations,
  ...elementOperations,
  ...tagOperations,
  ...memoryOperations,
  ...exportOperations,
  queryRecordings,
  addContent,
  ...captureOperations,
  ...statusOperations,
  skills,
  ...streamOperations,
  ...timelineOperations,
  typedSearch,
  ...controlOperations,
  ...archiveOperations,
  forget,
  accessLog,
  ...telemetryOperations(() => OPERATIONS.flatMap(({ name, tool }) => (tool ? name : []))),
];

/** Each route, with its operation. */
export const ROUTES = OPERATIONS.flatMap((operation) =>
  (operation.routes ?? []).map((route) => {
    const [method = '', path = ''] = route.split(' ');
    return { operation, route, method, path };
  }),
);
