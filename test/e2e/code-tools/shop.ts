import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, makeRepo, writeFiles } from '../../support/folders';

const repeated = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

/** A small project with one of everything that the code tools tell apart. */
export function makeShop() {
  const root = makeRepo(`
    --- .gitignore
    private/
    --- src/mailer.ts
    export interface Sender {
      send(to: string): void
    }
    export class Mailer implements Sender {
      sent = 0
      /** Sends one mail. */
      send(to: string): void {
        // Count it first.

        this.sent += 1
        deliver(format(to))
      }
      total(): number {
        return this.sent
      }
    }
    export function format(address: string): string {
      return address
    }
    export function deliver(mail: any) {
      JSON.stringify(mail)
      mail.flush()
    }
    export function lonely() {}
    --- src/orders.ts
    import { Mailer } from './mailer'
    export function placeOrder() {
      new Mailer().send('/items/{id}')
    }
    --- src/app.ts
    import { placeOrder } from './orders'
    export function main() {
      placeOrder() // --force "100%" NEAR(a b)
    }
    --- src/admin/text.ts
    export function format() {}
    --- test/mailer.test.ts
    import { format } from '../src/mailer'
    test('formats an address', () => {
      format('a')
    })
    --- test/orders.test.ts
    import { placeOrder } from '../src/orders'
    test('places an order', () => {
      placeOrder()
    })
    --- test/app.test.ts
    describe('deliver', () => {
      test('deliver', () => {})
    })
    --- README.md
    # Shop
    ## Getting started
    Run it.
    ## Licence
    Free.
  `);
  const files = {
    '.env': 'TOKEN=hidden-needle',
    'private/notes.txt': 'hidden-needle',
    'deploy-key': `-----BEGIN PRIVATE KEY-----\n${'hiddenneedle'.repeat(6)}\n-----END PRIVATE KEY-----\n`,
    'logo.png': Buffer.from([0x89, 0, 1, 2]),
    'src/hot.ts': `export function hot() {}\nfunction user() {\n${'  hot()\n'.repeat(5000)}}\n`,
    'src/long.ts': `export function long() {\n${repeated(300, (at) => `  if (step(${at})) {\n    go()\n  }`)}\n}\n`,
    'test/many.test.ts': repeated(
      30,
      (at) => `test('case ${at}', () => {\n${repeated(20, () => '  check(1, 2)')}\n})`,
    ),
    'bundle.js': 'var q=e=>e^0x3f7868;'.repeat(100_000),
    'rows.csv': `id,name\n${repeated(2000, (at) => `${at},name ${at}`)}\n`,
    'rows.json': JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, name: 'a' }))),
    'scripts.txt': repeated(300, (at) => `ቃላት ᚠᚢᚦ 言葉 ${(at * 0x9e3779b1).toString(36)} 👩‍👩‍👧`),
    'run.txt': `${'a'.repeat(5000)}!\n`,
  };
  mkdirSync(join(root, 'private'));
  for (const [path, content] of Object.entries(files)) writeFileSync(join(root, path), content);
  symlinkSync(join(root, '.env'), join(root, 'linked.txt'));
  // Git tracks this file although it ignores its folder.
  git(writeFiles(root, '--- private/kept/a.txt\nkept'), 'add', '-f', 'private/kept/a.txt');
  return root;
}
