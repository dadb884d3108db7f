export { Keyring } from './access/keyring';
export { Codebase } from './codebase/codebase';
export { app as default } from './http/app';
export { Backfill } from './memory/backfill';
export { Project } from './project/project';
export { Threads } from './proxy/threads/threads';
export { Session } from './session/session';
export { Space } from './space/space';
