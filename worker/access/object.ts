import type { Env } from '../platform/env';
import type { Keyring } from './keyring';

/** The one object that belongs to no space: it says which space a token opens. Its name is a storage format. */
export function keyringObject(env: Env): DurableObjectStub<Keyring> {
  return (env.KEYRING as unknown as DurableObjectNamespace<Keyring>).getByName('keyring');
}
