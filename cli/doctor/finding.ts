import { messageOf } from '../../worker/core/errors';

type Check =
  'server' | 'token' | 'database' | 'storage' | 'models' | 'folder' | 'project' | 'link' | 'hooks' | 'hosts';

export interface Finding {
  check: Check;
  /** A warning is for a state that is unusual but may be deliberate. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix?: string;
}

export function ok(check: Check, detail: string): Finding {
  return { check, status: 'ok', detail };
}

export function warning(check: Check, detail: string, fix: string): Finding {
  return { check, status: 'warning', detail, fix };
}

export function failed(check: Check, detail: string, fix: string): Finding {
  return { check, status: 'failed', detail, fix };
}

/** Sheaf's errors name the cause and then the next step, which is the fix. Others get `fix`. */
export function failure(check: Check, error: unknown, fix: string): Finding {
  const [, cause, next] = /^(.+?\.) ([A-Z].+)$/s.exec(messageOf(error)) ?? [];
  return failed(check, cause ?? messageOf(error), next ?? fix);
}
