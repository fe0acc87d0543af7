import { expose } from '../actors/expose.ts';
import { createWiper } from '../store/forgetting/page-gaps.ts';

export type { Wiper } from '../store/forgetting/page-gaps.ts';

expose(createWiper());
