import type { Dialect } from './routers';

/** Express, Hono and Fastify, which share their form with Koa's router and most others. */
export const SCRIPT_ROUTERS: Dialect = {
  makers: /\.(express|Router|\w*Hono|[fF]astify|Elysia|polka)$/,
  groups: /^basePath$/,
  chains:
    /^(get|post|put|patch|delete|head|options|all|on|use|route|routes|onError|notFound|withTypeProvider)$/,
  nests: /^register$/,
  parameters:
    /^(app|router|server|fastify|instance)\b|: (express\.)?(Express|Router|Application|Hono|Fastify\w+)\b/,
};
