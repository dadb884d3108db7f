import type { CommandDefinition } from './command';
import { ingestTranscript } from './ingest-transcript';
import { serve } from './serve';
import { status } from './status';
import { stop } from './stop';
import { sync } from './sync';
import { token } from './token';
import { tools } from './tools';
import { up } from './up';

export const COMMANDS: CommandDefinition[] = [up, tools, sync, ingestTranscript, status, serve, stop, token];
