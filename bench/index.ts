import type { Benchmark } from './benchmark';
import { tasks } from './tasks';

export const BENCHMARKS: Benchmark[] = [tasks];
