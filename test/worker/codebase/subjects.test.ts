import { expect, test } from 'vitest';
import { outlineOf } from '../../../worker/queries/outline';
import { related } from '../../../worker/queries/relations';
import { describeSubjects } from '../../../worker/queries/search-symbols';
import { findSubjects } from '../../../worker/queries/subjects';
import { fitSections } from '../../../worker/tools/places';
import { indexed } from '../../support/indexed';

async function project(fixture) {
  const { graph } = await indexed(fixture);
  const manner = { detail: 'minimal', budget: 1000 };
  const text = (answer) => fitSections(answer, 1000, () => '…');
  return {
    graph,
    meanings: (target) =>
      findSubjects(graph, target).map((subject) => subject.map(({ path, line }) => `${path}:${line}`)),
    ask: async (relation, target, more = {}) =>
      text(await related({ graph }, { relation, target, ...manner, ...more })),
    search: async (query) =>
      text(
        await describeSubjects({ graph }, findSubjects(graph, query), {
          ...manner,
          expand: 0,
          isWanted: () => true,
        }),
      ),
  };
}

const KETTLES = `
  --- src/kettle.h
  struct Kettle { int heat; };
  struct Stove { int heat; };
  extern struct Kettle kettle;
  void boil(void);
  --- src/kettle.c
  #include "kettle.h"
  static void whistle(void);
  struct Kettle kettle;
  void boil(void) { whistle(); }
  static void whistle(void) {}
  --- src/tea.c
  #include "kettle.h"
  void brew(void) { boil(); }
`;

test('a prototype and its body are one symbol, by whichever it is named', async () => {
  const { ask, search, graph } = await project(KETTLES);
  for (const target of ['boil', 'src/kettle.h#boil', 'src/kettle.h:4'])
    expect(await ask('callers', target)).toBe('callers of boil at src/kettle.c:4 (1):\nsrc/tea.c:2 brew');
  expect(await search('boil')).toMatch(
    /^definitions \(1\):\nsrc\/kettle.c:4 boil function, declared at src\/kettle.h:4\n/,
  );
  expect(await ask('impact', 'boil')).toMatch(/\nsrc\/tea.c:2 brew$/);
  expect(await ask('dependents', 'boil')).toMatch(/\nsrc\/tea.c:\d$/);
  expect(outlineOf(graph, 'src/kettle.c', 'minimal').versions[0]).toEqual([
    '3 kettle',
    '4 boil()',
    '5 whistle()',
  ]);
});

test('two programs that each define a name keep their own prototypes', async () => {
  const { meanings } = await project(
    `${KETTLES}--- lab/flask.h\n  void boil(void);\n  --- lab/flask.c\n  void boil(void) {}`,
  );
  expect(meanings('boil')).toEqual([
    ['lab/flask.c:1', 'lab/flask.h:1'],
    ['src/kettle.c:4', 'src/kettle.h:4'],
  ]);
});

test('a member may be named through a variable', async () => {
  expect((await project(KETTLES)).meanings('kettle.heat')).toEqual([['src/kettle.h:1']]);
});

test('a C++ class stands for its constructors, and a method goes with its own class', async () => {
  const { meanings } = await project(`
    --- pump.h
    namespace farm {
    class Pump {
      Pump();
      void Run();
    };
    }
    --- pump.cc
    #include "pump.h"
    namespace farm {
    Pump::Pump() {}
    void Pump::Run() {}
    }
    --- fuel.h
    namespace garage { class Pump { virtual void Run() = 0; }; }
  `);
  expect(meanings('Pump')).toEqual([['fuel.h:1'], ['pump.h:2']]);
  expect(meanings('Pump::Run')).toEqual([['fuel.h:1'], ['pump.cc:4', 'pump.h:4']]);
  expect(meanings('farm::Pump::Run')).toEqual([['pump.cc:4', 'pump.h:4']]);
});

test('the parts of a partial or reopened class are one symbol', async () => {
  const { meanings, ask } = await project(`
    --- Form.cs
    namespace App { partial class Form { void Show() {} } }
    --- Form.Layout.cs
    namespace App { partial class Form { void Show(int delay) {} } }
    --- Other.cs
    namespace Paper { partial class Form {} }
    --- shed.rb
    class Shed; def lock; end; end
    --- tools.rb
    class Shed; def rake; end; end
  `);
  expect(meanings('Form')).toEqual([['Form.Layout.cs:1', 'Form.cs:1'], ['Other.cs:1']]);
  expect(meanings('Show')).toHaveLength(1);
  expect(await ask('summary', 'Shed')).toMatch(/Shed.lock\ntools.rb:1 Shed.rake$/);
});

const SHOP = `
  --- src/Till.php
  <?php namespace Shop\\Front;
  class Machine { function start() {} }
  class Till extends Machine {
    function __construct() { count_coins(); }
    function close() { lock(); }
  }
  function count_coins() {}
  function lock() {}
  function open_shop() { return new Till(); }
`;

test('a name may have its namespace, or name an inherited member', async () => {
  const { meanings } = await project(SHOP);
  expect(meanings('\\Shop\\Front\\Till::close')).toEqual([['src/Till.php:5']]);
  expect(meanings('Till::start')).toEqual([['src/Till.php:2']]);
  expect(meanings('Bank\\Till')).toEqual([]);
});

test('making an object calls its constructor, and none of its other methods', async () => {
  const { ask } = await project(SHOP);
  expect(await ask('callees', 'open_shop', { to: 'count_coins' })).toMatch(/^shortest chain/);
  expect(await ask('callees', 'open_shop', { to: 'lock' })).toMatch(/^No static chain/);
  const reached = await ask('callees', 'open_shop', { depth: 3 });
  expect(reached).toContain('count_coins');
  expect(reached).not.toContain('lock');
});

test('the likely meaning of a name is answered, and the others are named', async () => {
  const { ask } = await project(`
    --- errors.go
    package web
    type Error struct{}
    func (e *Error) Error() string { return "" }
    func wrap() {}
    --- errors_test.go
    package web_test
    func wrap() {}
  `);
  expect(await ask('callers', 'errors.go#Error')).toMatch(
    /at errors.go:2.*\nAlso of that name: errors.go:3 Error.Error$/,
  );
  expect(await ask('callers', 'wrap')).toMatch(/at errors.go:4.*\nAlso of that name: errors_test.go:2 wrap$/);
  expect(await ask('callers', 'Error')).toMatch(/^Error is ambiguous/);
});

test("an interface's method comes first, and its implementations are listed once", async () => {
  const { search } = await project(`
    --- bells.ts
    class Gong implements Bell { ring() {} }
    interface Bell { ring(): void }
    function noon(bell: Bell) { bell.ring() }
  `);
  expect(await search('ring')).toMatch(
    /^definitions \(1\):\nbells.ts:2 Bell.ring.*\nimplementations \(1\):\nbells.ts:1 Gong.ring\nusages/,
  );
});

test('an override that is defined outside its class is listed once', async () => {
  const { ask } = await project(`
    --- bells.cc
    class Bell { virtual void Ring() = 0; };
    class Gong : public Bell { void Ring() override; };
    void Gong::Ring() {}
  `);
  expect(await ask('subtypes', 'Bell::Ring')).toMatch(/\(1\):\nbells.cc:3 Gong.Ring$/);
});

test("a package's function comes before a method that fits only in another case", async () => {
  const { meanings } = await project(`
    --- handler/refresh.go
    package handler
    func Refresh() {}
    --- ui/pages.go
    package ui
    type handler struct{}
    func (h *handler) refresh() {}
  `);
  expect(meanings('handler.Refresh')).toEqual([['handler/refresh.go:2']]);
  expect(meanings('handler.refresh')).toEqual([['ui/pages.go:3']]);
});

test('a catch-all takes only the paths below it, and its own', async () => {
  const { meanings } = await project(`
    --- main.go
    package main
    import "net/http"
    func api(w http.ResponseWriter, r *http.Request) {}
    func files(w http.ResponseWriter, r *http.Request) {}
    func main() {
      http.HandleFunc("/v1/", api)
      http.HandleFunc("/files/", files)
    }
  `);
  expect(meanings('GET /v1/feeds')).toEqual([['main.go:3']]);
  expect(meanings('GET /feeds')).toEqual([]);
  expect(meanings('POST /files/')).toEqual([['main.go:4']]);
});

test('of files with one name, the one that defines the symbol is meant', async () => {
  const { meanings } = await project(`
    --- model/feed.py
    def schedule(): pass
    def title(): pass
    --- api/feed.py
    def title(): pass
  `);
  expect(meanings('feed.py#schedule')).toEqual([['model/feed.py:1']]);
  expect(() => meanings('feed.py#title')).toThrow('feed.py is ambiguous');
});
