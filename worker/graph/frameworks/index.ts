import { celery } from './celery';
import type { Convention } from './convention';
import { next } from './next';
import { filters, tags, templates } from './templates';

export const CONVENTIONS: Convention[] = [celery, templates, tags, filters, next];
