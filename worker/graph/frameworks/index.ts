import type { Convention } from './convention';
import { next } from './next';

export const CONVENTIONS: Convention[] = [next];
