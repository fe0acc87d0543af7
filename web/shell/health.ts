import type { Health } from '../../src/domain/recording/health.ts';
import { Watched } from '../watched.ts';

/** The daemon's last word on itself. The bar polls for it, and views may follow it. */
export const health = new Watched<Health | undefined>(undefined);
