export { READ_DEADLINE_MS } from '../privacy/gate.ts';
