export { Keyring } from './access/keyring';
export { Space } from './access/space';
export { Codebase } from './codebase/codebase';
export { app as default } from './http/app';
export { Backfill } from './memory/vectors/backfill';
export { Project } from './project/project';
export { Threads } from './proxy/threads/threads';
export { Session } from './session/session';
