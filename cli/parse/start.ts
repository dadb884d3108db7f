import { runCached } from '../code-cache';

runCached('parser', 'thread');
