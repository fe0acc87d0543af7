import { workerData } from 'node:worker_threads';
import { expose } from '../actors/expose.ts';
import { createReader } from '../store/reader.ts';

export type { StoreReader } from '../store/reader.ts';

expose(createReader(workerData));
