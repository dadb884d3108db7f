#!/usr/bin/env node
import { runCached } from './home/code-cache';

// Each command runs other code, so each has a cache of its own.
runCached('program', /^[a-z][a-z-]{0,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'help');
