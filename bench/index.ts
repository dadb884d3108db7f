import type { Benchmark } from './benchmark';
import { codingRecall } from './memory/coding';
import { locomo } from './memory/locomo';
import { tasks } from './tasks';

export const BENCHMARKS: Benchmark[] = [tasks, locomo, codingRecall];
