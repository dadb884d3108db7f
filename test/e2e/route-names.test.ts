import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { git, makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const repo = makeRepo(`
  --- depot/urls.py
  from django.urls import include, path
  url_prefix = read_prefix("a")
  urlpatterns = [
      path(url_prefix, include("desk.urls")),
      path("", include("hall.urls")),
      path("lost/", include("lost.urls")),
      path("found/", include("found.urls", namespace="office")),
  ]
  --- hall/urls.py
  from django.urls import path
  urlpatterns = [path("benches/", benches)]
  --- lost/urls.py
  from django.urls import path
  app_name = "lost"
  urlpatterns = [path("claim/", claim, name="claim")]
  --- found/urls.py
  from django.urls import path
  app_name = "found"
  urlpatterns = [path("claim/", claim, name="claim")]
  --- templates/claims.html
  <a href="{% url 'lost:claim' %}">Lost</a>
  <a href="{% url 'office:claim' %}">Office</a>
  <a href="{% url 'found:claim' %}">Found</a>
  --- booth/views.py
  bp = Blueprint("booth", __name__)
  @bp.route("/pay")
  def pay(): return url_for(".pay")
  --- booth/back.py
  def back(): return url_for("booth.pay")
  manager.login_view = "booth.pay"
  --- desk/tests/test_desk.py
  def test_hours(client):
      client.get("/hours/")
  --- desk/help.html
  <p>Press enter to enter.</p>
  <code>curl localhost:8000/enter/</code>
  <a href="/wiki/enter/">Elsewhere</a>
  --- templates/docs/desk.html-fragment
  <p>See <a href="#enter">how to enter</a>.</p>
  --- depot/settings.py
  LOGIN_URL = "desk-enter"
  CLAIM_URL = "lost:claim"
  --- desk/urls.py
  from django.urls import path
  from desk import views
  urlpatterns = [
      path("enter/", views.enter, name="desk-enter"),
      path("hours/", views.hours),
      path("seats/<uuid:code>", views.seat),
      path("seats/<int:row>", views.row),
  ]
  --- desk/views.py
  from django.shortcuts import redirect
  def enter(request): ...
  def leave(request):
      return redirect("desk-enter")
  def hours(request): return 1
  def seat(request, code): return 2
  def row(request, row): return 3
  --- templates/base.html
  <a href="{% url 'desk-enter' %}">Enter</a>
  --- kiosk/app.py
  @app.route("/fares", endpoint="prices")
  def fares(): ...
  def home(): return url_for("prices")
  --- config/routes.rb
  Rails.application.routes.draw do
    get "/gates", to: "gates#index", as: :barriers
  end
  --- app/controllers/gates_controller.rb
  class GatesController < ApplicationController
    def index; end
  end
  --- app/helpers/gates_helper.rb
  module GatesHelper
    def back = barriers_path
  end
  --- routes/web.php
  <?php
  Route::get('/stops', [StopController::class, 'index'])->name('halts');
  --- app/Back.php
  <?php
  function back_home() { return redirect()->route('halts'); }
`);
let project;

beforeAll(async () => {
  ({ project } = await sheaf.up(repo));
});
beforeEach(() => {
  git(repo, 'reset', '--hard');
});
afterAll(() => sheaf.stop());

const review = () => sheaf.tool(project, 'review', {});
function edit(path, from, to) {
  writeFileSync(join(repo, path), readFileSync(join(repo, path), 'utf8').replace(from, to));
}

test.each([
  ['desk/urls.py', 'desk-enter', ['desk/views.py:4', 'templates/base.html:1', 'depot/settings.py:1']],
  ['kiosk/app.py', 'prices', ['kiosk/app.py:3']],
  ['config/routes.rb', 'barriers', ['app/helpers/gates_helper.rb:2']],
  ['routes/web.php', 'halts', ['app/Back.php:2']],
])('a route name that %s loses leaves its uses behind', async (path, name, places) => {
  edit(path, name, 'other');
  const text = await review();
  expect(text).toContain('Risk high');
  expect(text).toContain(`still uses the route name ${name}`);
  for (const place of places) expect(text).toContain(place);
});

test('a named route that is removed below an unknown prefix leaves its uses behind', async () => {
  edit('desk/urls.py', /.*desk-enter.*\n/, '');
  expect(await review()).toContain('desk/views.py:4 leave still uses the route name desk-enter');
});

test('a new name that is carried through leaves nothing, and removes no route', async () => {
  for (const path of ['desk/urls.py', 'desk/views.py', 'templates/base.html', 'depot/settings.py'])
    edit(path, 'desk-enter', 'desk-join');
  expect(await review()).not.toMatch(/Risk high|Left behind|removed/);
});

test.each(['/enter/', 'desk/views.py#enter'])('the callers of %s show its uses by name', async (target) => {
  const text = await sheaf.text(['graph', 'callers', target], { cwd: repo });
  expect(text).toMatch(/links and redirects to it.*\ndesk\/views.py:4 leave.*\ntemplates\/base.html:1/);
});

test.each([
  ['moves', 'hours/', 'times/', 'ANY /…/hours → /…/times'],
  ['is removed', /.*hours.*\n/, '', 'ANY /…/hours removed'],
])('a route without a name that %s below an unknown prefix leaves its requests', async (_, from, to, row) => {
  edit('desk/urls.py', from, to);
  const text = await review();
  expect(text).toContain('Risk high: 1 use of removed code; 1 route moved or removed.');
  expect(text).toContain(row);
  expect(text).toContain('desk/tests/test_desk.py:2 still uses ANY /…/hours');
  expect(text).toContain('Tests to run (1):\ndesk/tests/test_desk.py direct');
});

test("a route is reported as removed although another differs from it only in a parameter's type", async () => {
  edit('desk/urls.py', /.*int:row.*\n/, '');
  expect(await review()).toMatch(
    /Risk medium.*Routes \(1\):\ndesk\/urls.py ANY \/…\/seats\/<int:row> removed/s,
  );
});

test.each([
  [/.*hall.urls.*\n/, 'hall/urls.py:2 ANY /benches no longer mounted'],
  [/.*desk.urls.*\n/, 'desk/urls.py:5 ANY /…/hours no longer mounted'],
])('taking %s away unmounts its routes', async (line, row) => {
  edit('depot/urls.py', line, '');
  const text = await review();
  expect(text).not.toContain('Risk low');
  expect(text).toContain(row);
});

test('an edit to a prefix that cannot be read is not assessed', async () => {
  edit('depot/urls.py', '"a"', '"b"');
  expect(await review()).toContain('Risk medium. Not assessed: depot/urls.py.');
});

test.each([
  ['lost/urls.py', '"lost"', '"gone"', ['templates/claims.html:1', 'depot/settings.py:2']],
  ['lost/urls.py', /app_name.*/, '', ['templates/claims.html:1', 'depot/settings.py:2']],
  ['found/urls.py', '"found"', '"kept"', ['templates/claims.html:3']],
  ['depot/urls.py', '"office"', '"bureau"', ['templates/claims.html:2']],
  ['booth/views.py', '"booth"', '"till"', ['booth/back.py:1', 'booth/back.py:2']],
  [
    'desk/urls.py',
    'urlpatterns',
    'app_name = "desk"\nurlpatterns',
    ['desk/views.py:4', 'templates/base.html:1', 'depot/settings.py:1'],
  ],
])('in %s, a namespace that goes from %s to %j leaves the links by name', async (path, from, to, places) => {
  edit(path, from, to);
  const { risk, leftBehind, asText } = (await sheaf.json(['review'], { cwd: repo })).data;
  expect(risk.level).toBe('high');
  expect([...leftBehind, ...asText].map(({ path, line }) => `${path}:${line}`).sort()).toEqual(
    places.toSorted(),
  );
});

test('a new namespace that is carried through leaves nothing', async () => {
  edit('desk/urls.py', 'urlpatterns', 'app_name = "desk"\nurlpatterns');
  for (const path of ['desk/views.py', 'templates/base.html', 'depot/settings.py'])
    edit(path, 'desk-enter', 'desk:desk-enter');
  expect(await review()).toContain('Risk low');
});

test("a route is looked for in text by its path and its name, and not by its handler's", async () => {
  const text = await sheaf.text(['graph', 'callers', '/enter/'], { cwd: repo });
  const places = text.split('as text, not resolved')[1].match(/^\S+:\d+/gm);
  expect(places.sort()).toEqual(['depot/settings.py:1', 'desk/help.html:2']);
});

test("a page's prose is no use of a plain name", async () => {
  const text = await sheaf.text(['graph', 'callers', 'desk/views.py#enter'], { cwd: repo });
  expect(text).not.toMatch(/html-fragment|Press enter/);
});

test.each([
  [['graph', 'references'], 'links and redirects (1):\napp/helpers/gates_helper.rb:2'],
  [['graph', 'summary'], 'linked from: GatesHelper.back'],
  [['search'], 'links and redirects (1):\napp/helpers/gates_helper.rb:2 GatesHelper.back to GET /gates'],
])('%j shows a route helper as a link', async (command, expected) => {
  expect(await sheaf.text([...command, 'GatesController.index'], { cwd: repo })).toContain(expected);
});

test.each(['desk/views.py:enter', 'desk/views.py::enter'])('%s names a symbol', async (target) => {
  for (const command of [['graph', 'callers'], ['search'], ['read']]) {
    const ask = (word) => sheaf.text([...command, word], { cwd: repo });
    expect(await ask(target)).toBe(await ask('desk/views.py#enter'));
  }
});

test('a wrong part of path:name is the one that the error names', async () => {
  const ask = (target) => sheaf.run(['read', target], { cwd: repo });
  expect((await ask('desk/views.py:entr')).stderr).toContain('Did you mean enter');
  expect((await ask('desk/viws.py:enter')).stderr).toContain('desk/viws.py is not in the checkout');
});
