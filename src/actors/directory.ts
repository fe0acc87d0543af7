import type { AnyActorRef } from 'xstate';
import { Fault } from '../domain/fault.ts';
import type { Protocol, ProtocolOf } from '../domain/request.ts';
import type { CaptureProtocol } from '../machines/capture-session.ts';
import type { InputProtocol } from '../machines/input.ts';
import type { RecorderProtocol } from '../machines/recorder.ts';
import type { ResourceSamplerProtocol } from '../machines/resource-sampler.ts';
import type { RetentionProtocol } from '../machines/retention.ts';
import type { SearchSamplerProtocol } from '../machines/search-sampler.ts';
import type { AccessibilityWorker } from '../workers/accessibility.ts';
import type { Archivist } from '../workers/archivist.ts';
import type { InputWorker } from '../workers/input.ts';
import type { PoolWorker } from '../workers/pool.ts';
import type { ScreenWorker } from '../workers/screen.ts';
import type { StoreReader } from '../workers/store-reader.ts';
import type { StoreWriter } from '../workers/store-writer.ts';
import type { TextWorker } from '../workers/text.ts';
import type { Wiper } from '../workers/wiper.ts';
import { type Address, ask } from './ask.ts';
import type { ForgetterProtocol } from './forgetting/forgetter.ts';
import type { AccessLogProtocol } from './privacy/access-log.ts';
import type { ArchiveProtocol } from './privacy/archive.ts';
import type { GateProtocol } from './privacy/gate.ts';
import type {
  AccessibilityProtocol,
  ControlProtocol,
  EventsProtocol,
  ExportProtocol,
  HistoryProtocol,
  InspectorProtocol,
  LiveProtocol,
  PipelineProtocol,
  ReportsProtocol,
  ScreenProtocol,
  SqlProtocol,
  VisionProtocol,
} from './protocols.ts';

export interface WorkerAddress<P extends Protocol<P>> extends Address<P> {
  /** Ends the worker now. The next request starts another. */
  release(): void;
}

/** Every actor of the daemon, and what can be asked of it. */
export interface Actors {
  readonly control: Address<ControlProtocol>;
  readonly capture: Address<CaptureProtocol>;
  readonly live: Address<LiveProtocol>;
  readonly vision: Address<VisionProtocol>;
  readonly screen: Address<ScreenProtocol>;
  readonly accessibility: Address<AccessibilityProtocol>;
  readonly recorder: Address<RecorderProtocol>;
  readonly input: Address<InputProtocol>;
  readonly pipeline: Address<PipelineProtocol>;
  readonly history: Address<HistoryProtocol>;
  readonly exporter: Address<ExportProtocol>;
  readonly sql: Address<SqlProtocol>;
  readonly events: Address<EventsProtocol>;
  readonly reports: Address<ReportsProtocol>;
  readonly searchSampler: Address<SearchSamplerProtocol>;
  readonly resourceSampler: Address<ResourceSamplerProtocol>;
  readonly inspector: Address<InspectorProtocol>;
  readonly gate: Address<GateProtocol>;
  readonly archive: Address<ArchiveProtocol>;
  readonly forgetter: Address<ForgetterProtocol>;
  readonly retention: Address<RetentionProtocol>;
  readonly accessLog: Address<AccessLogProtocol>;
  readonly archivist: WorkerAddress<ProtocolOf<Archivist>>;
  readonly wiper: WorkerAddress<ProtocolOf<Wiper>>;
  readonly screenChild: WorkerAddress<ProtocolOf<ScreenWorker>>;
  readonly accessibilityChild: WorkerAddress<ProtocolOf<AccessibilityWorker>>;
  readonly inputChild: WorkerAddress<ProtocolOf<InputWorker>>;
  readonly textReader: WorkerAddress<ProtocolOf<TextWorker>>;
  readonly storeWriter: WorkerAddress<ProtocolOf<StoreWriter>>;
  readonly storeReader: WorkerAddress<ProtocolOf<StoreReader>>;
  readonly pool: WorkerAddress<ProtocolOf<PoolWorker>>;
}

export interface Directory extends Actors {
  /** The store's files have been replaced, so it is migrated and recovered again before its next use. */
  reopenStore(): void;
}

/** `refusal` says why the store takes no request now, as when the vault is locked. */
export function createDirectory(
  find: (id: keyof Actors) => AnyActorRef | undefined,
  refusal: () => Fault | undefined,
): Directory {
  const running = (id: keyof Actors, name: string): AnyActorRef => {
    const actor = find(id);
    if (actor?.getSnapshot().status === 'active') return actor;
    throw new Fault('unavailable', `The ${name} is restarting, or the daemon is stopping. Try again.`);
  };
  const actor = <P extends Protocol<P>>(id: keyof Actors, name: string): Address<P> => ({
    name,
    send: (request) => running(id, name).send(request),
  });
  const worker = <P extends Protocol<P>>(id: keyof Actors, name: string): WorkerAddress<P> => ({
    name,
    send: (request) => running(id, name).send({ type: 'request', request }),
    release: () => find(id)?.send({ type: 'release' }),
  });

  const guarded = <P extends Protocol<P>>(address: WorkerAddress<P>): WorkerAddress<P> => ({
    ...address,
    send(request) {
      const fault = refusal();
      if (fault) throw fault;
      address.send(request);
    },
  });

  // The store is created or migrated before its first use. If that fails, the next use tries again.
  const writer = guarded(worker<ProtocolOf<StoreWriter>>('storeWriter', 'store writer'));
  let opened: Promise<void> | undefined;
  const afterOpening = <P extends Protocol<P>>(address: WorkerAddress<P>): WorkerAddress<P> => ({
    ...address,
    send(request) {
      opened ??= ask(writer, 'recover', undefined).catch((error: unknown) => {
        opened = undefined;
        throw error;
      });
      opened.then(() => address.send(request)).catch(request.reply.reject);
    },
  });

  return {
    control: actor('control', 'daemon'),
    capture: actor('capture', 'capture session'),
    live: actor('live', 'live view'),
    vision: actor('vision', 'screen analysis'),
    screen: actor('screen', 'screen'),
    accessibility: actor('accessibility', 'accessibility'),
    recorder: actor('recorder', 'recorder'),
    input: actor('input', 'input capture'),
    pipeline: actor('pipeline', 'recording pipeline'),
    history: actor('history', 'history'),
    exporter: actor('exporter', 'video export'),
    sql: actor('sql', 'SQL runner'),
    events: actor('events', 'event stream'),
    reports: actor('reports', 'telemetry'),
    searchSampler: actor('searchSampler', 'search sampler'),
    resourceSampler: actor('resourceSampler', 'resource sampler'),
    inspector: actor('inspector', 'inspector'),
    reopenStore() {
      opened = undefined;
    },
    gate: actor('gate', 'privacy gate'),
    archive: actor('archive', 'archive'),
    forgetter: actor('forgetter', 'forgetter'),
    retention: actor('retention', 'retention'),
    accessLog: actor('accessLog', 'access log'),
    archivist: worker('archivist', 'archivist'),
    wiper: worker('wiper', 'wiping process'),
    screenChild: worker('screenChild', 'screen capture process'),
    accessibilityChild: worker('accessibilityChild', 'accessibility process'),
    inputChild: worker('inputChild', 'input capture process'),
    textReader: worker('textReader', 'text reader'),
    storeWriter: afterOpening(writer),
    storeReader: afterOpening(guarded(worker('storeReader', 'store reader'))),
    pool: worker('pool', 'picture pool'),
  };
}
