import { test } from 'vitest';

const isLong = process.env.LONG_TESTS === '1';

/** For a slow test of a rarer case, which only `npm run test:all` has. `npm test` must fit a quarter of an hour on two cores. */
export const longTest = isLong ? test : Object.assign(() => {}, { each: () => () => {} });

/** The cases of a table: the first ones always, and the others only in the long run. */
export const withLong = (always, others) => (isLong ? [...always, ...others] : always);
