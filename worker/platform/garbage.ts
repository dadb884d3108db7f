// V8 collects only when its heap is about to grow, and workerd gives it no idle time. So on a laptop what the last
// large query left behind would stay resident. The local server exposes `gc`, and asks for /healthz every two seconds.

/** By then the runtime has put idle objects away. */
const QUIET_MS = 15_000;
/** Work that never pauses is collected after too, or the heap grows to several times what is live. */
const LONGEST_MS = 120_000;

let lastWork = 0;
let firstWork: number | undefined;

export function noteWork(): void {
  lastWork = Date.now();
  firstWork ??= lastWork;
}

/** Collects once after each spell of work. Where the runtime offers no way to, as on Cloudflare, it does nothing. */
export function collectIfDue(): void {
  const now = Date.now();
  if (firstWork === undefined || (now - lastWork < QUIET_MS && now - firstWork < LONGEST_MS)) return;
  firstWork = now - lastWork < QUIET_MS ? now : undefined;
  const { gc } = globalThis as { gc?(options: object): void };
  gc?.({ type: 'major', execution: 'sync', flavor: 'last-resort' });
}
