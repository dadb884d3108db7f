import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { git, makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const repo = makeRepo(`
  --- depot/urls.py
  from django.urls import include, path
  urlpatterns = [path(read_prefix(), include("desk.urls"))]
  --- depot/settings.py
  LOGIN_URL = "desk-enter"
  --- desk/urls.py
  from django.urls import path
  from desk import views
  urlpatterns = [
      path("enter/", views.enter, name="desk-enter"),
  ]
  --- desk/views.py
  from django.shortcuts import redirect
  def enter(request): ...
  def leave(request):
      return redirect("desk-enter")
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
