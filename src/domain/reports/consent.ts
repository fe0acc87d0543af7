import { optOutSettings } from '../settings/catalog.ts';
import type { Settings } from '../settings/resolve.ts';

/** What may be sent, given that the user has named a collector. */
export interface Consent {
  /** Traces, metrics and every event. Without it, none of the others holds either. */
  readonly anything: boolean;
  readonly valueReports: boolean;
  readonly callDiagnostics: boolean;
  readonly crashReports: boolean;
}

export function consentOf(settings: Settings): Consent {
  // A file that cannot be read may hold an opt-out.
  const off = settings.problems([optOutSettings]).length > 0 ? undefined : settings.read(optOutSettings);
  const anything = off !== undefined && !off.AFTERIMAGE_DISABLE_TELEMETRY;
  const reports = anything && !off.SCREENPIPE_DISABLE_TELEMETRY && !off.SCREENPIPE_TELEMETRY_DISABLED;
  return {
    anything,
    valueReports: reports,
    callDiagnostics: reports && !off.CI,
    crashReports: reports && !off.SCREENPIPE_MCP_SENTRY_DISABLED,
  };
}
