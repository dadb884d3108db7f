import { celery } from './celery';
import type { Convention } from './convention';
import { laravel } from './laravel';
import { next } from './next';
import { nuxtRoutes } from './nuxt-routes';
import { sveltekit } from './sveltekit';
import { filters, tags, templates } from './templates';

export const CONVENTIONS: Convention[] = [
  celery,
  templates,
  tags,
  filters,
  laravel,
  next,
  nuxtRoutes,
  sveltekit,
];
