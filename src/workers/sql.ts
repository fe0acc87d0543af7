import { Worker } from 'node:worker_threads';
import { expose } from '../actors/expose.ts';
import { SQL_LIMITS } from '../domain/sql.ts';
import { runSql } from '../store/sql/run.ts';

// The daemon ends this process in time. Should the daemon die first, a query that holds this thread would run for ever.
const lifeMs = 3 * SQL_LIMITS.seconds * 1000;
new Worker(`setTimeout(() => process.kill(process.pid, 'SIGKILL'), ${lifeMs})`, { eval: true });

const table = { run: ({ database, query }: { database: string; query: string }) => runSql(database, query) };

export type SqlWorker = typeof table;
expose(table);
