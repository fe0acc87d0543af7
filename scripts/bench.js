import { handOver } from './hand-over.js';
import { ensureBuild } from './prepare.js';
import { ensureSystemPackages, FOR_BENCHMARK } from './system-packages.js';

ensureSystemPackages(FOR_BENCHMARK, 'The benchmark');
ensureBuild();
const [first, ...rest] = process.argv.slice(2);
if (first === 'search') await handOver('bench/search.js', rest);
else await handOver('bench/recording.js', process.argv.slice(2));
