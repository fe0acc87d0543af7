import { handOver } from './hand-over.js';
import { ensureBuild } from './prepare.js';
import { ensureSystemPackages, FOR_TESTS } from './system-packages.js';

ensureSystemPackages(FOR_TESTS, 'The test suite');
ensureBuild();
const given = process.argv.slice(2);
if (given.includes('--long')) process.env.LONG_TESTS = '1';
await handOver('node_modules/vitest/vitest.mjs', ['run', ...given.filter((word) => word !== '--long')]);
