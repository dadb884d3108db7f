// Appended to a copy of the built Worker, to count what Cloudflare and Neon bill and limit. Locally the Worker
// and its objects share one isolate, so one set of counters sees them all. `GET /meter` reads and resets them.
import { AsyncLocalStorage as MeterContext } from 'node:async_hooks';
import * as meteredWorker from './index.js';

{
  const invocation = new MeterContext();
  const pristine = { fetch: globalThis.fetch.bind(globalThis) };
  let reading = {};
  let cursors = [];
  let isInstalled = false;

  const add = (name, amount = 1) => {
    reading[name] = (reading[name] ?? 0) + amount;
  };
  const most = (name, amount) => {
    reading[name] = Math.max(reading[name] ?? 0, amount);
  };
  const bytesOf = (value) =>
    typeof value === 'string' ? new TextEncoder().encode(value).length : (value?.byteLength ?? 8);

  function countSubrequest(kind) {
    const counts = invocation.getStore() ?? {};
    counts[kind] = (counts[kind] ?? 0) + 1;
    most(kind, counts[kind]);
  }

  function after(holder, name, observe) {
    const original = holder[name];
    holder[name] = function (...args) {
      const result = original.apply(this, args);
      observe(args, result);
      return result;
    };
  }

  function meterStorage(storage) {
    isInstalled = true;
    after(Object.getPrototypeOf(storage.sql), 'exec', ([statement, ...values], cursor) => {
      cursors.push(cursor);
      most('statementBytes', bytesOf(statement));
      most('parameters', values.length);
      for (const value of values) most('valueBytes', bytesOf(value));
    });
    for (const name of ['put', 'delete'])
      after(Object.getPrototypeOf(storage.kv), name, () => add('rowsWritten'));
    after(Object.getPrototypeOf(storage.kv), 'get', () => add('rowsRead'));
    after(Object.getPrototypeOf(storage), 'setAlarm', () => add('rowsWritten'));
  }

  function meterMethod(prototype, name) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      if (!isInstalled) meterStorage(this.ctx.storage);
      if (invocation.getStore()?.object === this) return original.apply(this, args);
      // Twenty messages on a WebSocket are billed as one request.
      add('objectRequests', name === 'webSocketMessage' ? 1 / 20 : 1);
      const started = Date.now();
      const result = invocation.run({ object: this }, () => original.apply(this, args));
      const stop = () => add('objectMs', Math.max(1, Date.now() - started));
      Promise.resolve(result).then(stop, stop);
      return result;
    };
  }

  for (const [name, { prototype }] of Object.entries(meteredWorker)) {
    if (name === 'default') continue;
    for (const method of Object.getOwnPropertyNames(prototype)) {
      if (method !== 'constructor') meterMethod(prototype, method);
    }
  }

  globalThis.fetch = (...args) => {
    countSubrequest('subrequests');
    return pristine.fetch(...args);
  };

  function meterDatabase(binding) {
    const prototype = Object.getPrototypeOf(binding);
    pristine.binding = prototype.fetch;
    after(prototype, 'fetch', ([url, options]) => {
      if (!String(url).endsWith('/sql')) return;
      add('queries');
      countSubrequest('subrequests');
      most('queryBytes', bytesOf(options.body));
    });
  }

  async function read(env) {
    for (const { rowsRead, rowsWritten } of cursors) {
      add('rowsRead', rowsRead);
      add('rowsWritten', rowsWritten);
    }
    const query = `SELECT coalesce(sum(pg_total_relation_size(relid)), 0) FROM pg_statio_user_tables`;
    const body = JSON.stringify({ query, params: [] });
    const answer = await pristine.binding.call(env.DATABASE, 'http://database/', { method: 'POST', body });
    const taken = reading;
    [reading, cursors] = [{}, []];
    return Response.json({ ...taken, databaseBytes: Number((await answer.json()).rows[0][0]) });
  }

  const serve = meteredWorker.default.fetch;
  meteredWorker.default.fetch = (request, env, context) => {
    if (!pristine.binding) meterDatabase(env.DATABASE);
    if (new URL(request.url).pathname === '/meter') return read(env);
    add('requests');
    return invocation.run({}, () => serve(request, env, context));
  };
}
