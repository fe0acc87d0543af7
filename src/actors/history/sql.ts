import type { AnyActorLogic } from 'xstate';
import { Fault } from '../../domain/fault.ts';
import type { Call, ProtocolOf } from '../../domain/request.ts';
import { SQL_LIMITS, type SqlRow } from '../../domain/sql.ts';
import type { SqlWorker } from '../../workers/sql.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import type { SqlProtocol } from '../protocols.ts';
import { addressOf, startChild } from '../remote.ts';
import { service } from '../service.ts';

const MAX_AT_ONCE = 4;

/** Each query has a process of its own, so killing one that is late or unwanted costs no other anything. */
async function runInChild(database: string, query: string, call: Call): Promise<SqlRow[]> {
  const child = startChild('SQL process', 'sql', process.env, []);
  const address = addressOf<ProtocolOf<SqlWorker>>('SQL process', child);
  try {
    return await ask(address, 'run', { database, query }, { ...call, deadlineMs: SQL_LIMITS.seconds * 1000 });
  } catch (error) {
    if (!(error instanceof Fault && error.code === 'timeout')) throw error;
    throw new Fault(
      'timeout',
      `The query was stopped after ${SQL_LIMITS.seconds} s. Narrow it by id or time, or use search-content to find text.`,
    );
  } finally {
    child.close();
  }
}

export function sqlActor(actors: Directory, database: string): AnyActorLogic {
  return service<SqlProtocol>(() => {
    let running = 0;
    return {
      async query(query, call) {
        // This makes sure that there is a store to open.
        await ask(actors.history, 'lastFrameAt', undefined, call);
        if (running >= MAX_AT_ONCE)
          throw new Fault('unavailable', `${MAX_AT_ONCE} SQL queries are running. Try again shortly.`);
        running++;
        return runInChild(database, query, call).finally(() => running--);
      },
    };
  });
}
