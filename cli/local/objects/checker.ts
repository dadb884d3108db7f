/**
 * A Worker that opens a copy of a file as an object's, since Node 20 has no SQLite. Objects may not VACUUM, so it
 * rewrites one by giving its rows to a new object, named with `-anew`.
 */
export const CHECKER = `
  import { DurableObject } from 'cloudflare:workers';
  const BATCH_LENGTH = 1_000_000;
  const SCHEMA = "SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*'";
  export class Copy extends DurableObject {
    check() {
      return this.ctx.storage.sql.exec('PRAGMA quick_check').toArray()[0].quick_check;
    }
    async rewrite(name) {
      const verdict = this.check();
      if (verdict !== 'ok') return verdict;
      const { storage } = this.ctx;
      const anew = this.env.COPY.getByName(name + '-anew');
      for (const { type, name, sql } of storage.sql.exec(SCHEMA).toArray()) {
        await anew.run(sql, [[]]);
        if (type === 'table') await this.#sendRows(anew, name, !/WITHOUT ROWID/i.test(sql));
      }
      for (const [key, value] of [...storage.kv.list()]) await anew.put(key, value);
      const alarm = await storage.getAlarm();
      if (alarm) await anew.setAlarm(alarm);
      return verdict;
    }
    async #sendRows(anew, table, hasRowid) {
      const rows = this.ctx.storage.sql.exec('SELECT ' + (hasRowid ? 'rowid, ' : '') + '* FROM "' + table + '"');
      const columns = rows.columnNames.map((name) => '"' + name + '"');
      const insert = 'INSERT INTO "' + table + '" (' + columns + ') VALUES (' + columns.map(() => '?') + ')';
      let batch = [];
      let length = 0;
      for (const row of rows.raw()) {
        batch.push(row);
        length += String(row).length;
        if (length < BATCH_LENGTH) continue;
        await anew.run(insert, batch);
        batch = [];
        length = 0;
      }
      await anew.run(insert, batch);
    }
    run(statement, rows) {
      for (const row of rows) this.ctx.storage.sql.exec(statement, ...row);
    }
    put(key, value) {
      this.ctx.storage.kv.put(key, value);
    }
    setAlarm(time) {
      return this.ctx.storage.setAlarm(time);
    }
    // An alarm stays in the file until its handler returns.
    alarm() {
      return scheduler.wait(3_600_000);
    }
  }
  export default {
    async fetch(request, { COPY }) {
      const [, secret, step, name] = new URL(request.url).pathname.split('/');
      if (secret !== SECRET) return new Response('', { status: 403 });
      const id = COPY.idFromName(name);
      return new Response(step === 'id' ? String(id) : await COPY.get(id)[step](name).catch(String));
    },
  };`;
