import { workerData } from 'node:worker_threads';
import { expose } from '../actors/expose.ts';
import { createWriter } from '../store/writer.ts';

export type { StoreWriter } from '../store/writer.ts';
export type { ChainEnd } from '../store/writing/add-frame.ts';

expose(createWriter(workerData));
