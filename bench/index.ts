import type { Benchmark } from './benchmark';
import { calls, typescriptCalls } from './calls';
import { capture } from './capture';
import { changes, issues, questions } from './context';
import { contextLatency } from './context/latency';
import { tasks } from './context/tasks';
import { cost } from './cost';
import { footprint } from './footprint';
import { promptHook } from './hook';
import { idle } from './idle';
import { codingRecall } from './memory/coding';
import { historyRecall } from './memory/history';
import { memoryLatency } from './memory/latency';
import { locomo } from './memory/locomo';
import { work } from './memory/work';
import { proxyLatency } from './proxy/latency';
import { proxyReplay } from './proxy/replay';
import { proxyWindow } from './proxy/window';
import { queryLatency } from './query-latency';
import { renames } from './renames';
import { routes } from './routes';
import { applicationEdges } from './routes/edges';
import { soak } from './soak';
import { speed } from './speed';
import { heavyQueries } from './speed/heavy-queries';
import { scale } from './speed/scale';
import { storedSource } from './speed/stored-source';
import { summaries } from './summaries';
import { tenfold } from './tenfold';
import { tokens } from './tokens';
import { counter } from './tokens/counter';

export const BENCHMARKS: Benchmark[] = [
  calls,
  typescriptCalls,
  routes,
  applicationEdges,
  speed,
  scale,
  heavyQueries,
  storedSource,
  tasks,
  renames,
  changes,
  issues,
  questions,
  contextLatency,
  promptHook,
  tokens,
  counter,
  queryLatency,
  proxyReplay,
  proxyWindow,
  proxyLatency,
  locomo,
  codingRecall,
  work,
  historyRecall,
  memoryLatency,
  summaries,
  idle,
  footprint,
  capture,
  cost,
  tenfold,
  soak,
];
