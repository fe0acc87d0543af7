import { handOver } from './hand-over.js';
import { ensureBuild } from './prepare.js';
import { ensureSystemPackages, FOR_TESTS } from './system-packages.js';

ensureSystemPackages(FOR_TESTS, 'The test suite');
ensureBuild();
await handOver('node_modules/vitest/vitest.mjs', ['run', ...process.argv.slice(2)]);
