import { runCached } from '../home/code-cache';

// Saved at once, before the pool changes V8's flags.
runCached('parser', 'thread', 0);
