import type { Draft } from '../drafts';
import type { Language, Rule, Rules } from '../language';
import { activeJob } from './active-job';
import { angular } from './angular';
import { aspnet } from './aspnet';
import { bullmq } from './bullmq';
import { celery } from './celery';
import { chi } from './chi';
import { django } from './django';
import { djangoRest } from './django-rest';
import { events } from './events';
import { express } from './express';
import { fastapi } from './fastapi';
import { fastify } from './fastify';
import { flask } from './flask';
import type { Framework, Hook } from './framework';
import { gin } from './gin';
import { hono } from './hono';
import { jinja } from './jinja';
import { laravel } from './laravel';
import { nest } from './nest';
import { netHttp } from './net-http';
import { nuxt } from './nuxt';
import { rails } from './rails';
import { railsViews } from './rails-views';
import { signals } from './signals';
import { spring } from './spring';
import { urls } from './urls';
import { vue } from './vue';

/** Where two hook the same node, the earlier sees it first. */
const FRAMEWORKS: Framework[] = [
  activeJob,
  angular,
  bullmq,
  celery,
  events,
  jinja,
  railsViews,
  signals,
  vue,
  aspnet,
  chi,
  django,
  djangoRest,
  express,
  fastapi,
  fastify,
  flask,
  gin,
  hono,
  laravel,
  nest,
  netHttp,
  nuxt,
  rails,
  spring,
  // Last, because the path that a route declares is no use of it.
  urls,
];

function hooked(hook: Hook, rule: Rule | undefined): Rule {
  return (node, file, expected) => {
    let result: { value: Draft } | undefined;
    const read = (): Draft => {
      result ??= { value: (rule ? rule(node, file, expected) : file.visitChildren(node)) as Draft };
      return result.value;
    };
    const replacement = hook(node, file, read) as Draft;
    const value = read();
    return replacement ?? value;
  };
}

/** A language's rules, with the hooks of the frameworks that a file shows signs of. */
export function rulesFor(language: Language, source: string): Rules {
  const used = FRAMEWORKS.filter(
    ({ languages, sign }) => languages.includes(language.name) && sign.test(source),
  );
  if (used.length === 0) return language.rules;
  const rules = { ...language.rules };
  for (const { hooks } of used.reverse()) {
    for (const [types, hook] of Object.entries(hooks)) {
      for (const type of types.split(' ')) rules[type] = hooked(hook, rules[type]);
    }
  }
  return rules;
}
