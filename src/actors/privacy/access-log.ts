import type { AnyActorLogic } from 'xstate';
import type { Access, AccessQuery } from '../../domain/privacy/access.ts';
import type { Exchange } from '../../domain/request.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { service } from '../service.ts';

export interface AccessLogProtocol {
  note: Exchange<Omit<Access, 'calls'>, undefined>;
  /** Never fails: what cannot be written now waits. */
  flush: Exchange<undefined, undefined>;
  find: Exchange<AccessQuery, Access[]>;
}

/** A burst of calls is one write, and no call waits for the disk. */
const WRITE_AFTER_MS = 1000;
/** Held while the vault is locked or the disk is full. Past it, calls are only counted. */
const MOST_UNWRITTEN = 5000;
const OVERFLOW = {
  client: 'several',
  transport: 'any',
  operation: 'too many to list',
  start: null,
  end: null,
  frameId: null,
  outcome: 'unknown',
};

export function accessLogActor({ storeWriter, storeReader }: Directory): AnyActorLogic {
  return service<AccessLogProtocol>((stopped) => {
    let unwritten = new Map<string, Access>();
    let timer: NodeJS.Timeout | undefined;
    let writing = Promise.resolve();
    stopped.addEventListener('abort', () => clearTimeout(timer));

    const hold = ({ at, calls, ...given }: Access): void => {
      const what = unwritten.size < MOST_UNWRITTEN ? given : OVERFLOW;
      const known = unwritten.get(JSON.stringify(what));
      unwritten.set(JSON.stringify(what), {
        ...what,
        at: known?.at ?? at,
        calls: (known?.calls ?? 0) + calls,
      });
    };
    const write = async (): Promise<void> => {
      const batch = [...unwritten.values()].sort((a, b) => a.at - b.at);
      unwritten = new Map();
      if (batch.length > 0) await ask(storeWriter, 'addAccesses', batch).catch(() => batch.forEach(hold));
    };
    const flush = async (): Promise<undefined> => {
      clearTimeout(timer);
      timer = undefined;
      writing = writing.then(write);
      await writing;
      return undefined;
    };
    return {
      note(access) {
        hold({ ...access, calls: 1 });
        timer ??= setTimeout(flush, WRITE_AFTER_MS);
        return undefined;
      },
      flush,
      find: (query, call) => flush().then(() => ask(storeReader, 'findAccesses', query, call)),
    };
  });
}
