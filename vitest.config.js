import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Tests wait for conditions, never for a speed. These limits only end one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most of a test's time is spent waiting for a screen to settle, so there are more of these than cores.
    maxWorkers: 3,
  },
});
