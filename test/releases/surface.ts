import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { loadProgram } from '../../cli/commands/program';
import { SETTINGS } from '../../worker/core/settings';
import { type installation, ROOT } from '../support/sheaf';

function commandNames(command: Command, path = 'sheaf'): string[] {
  const flags = command.options.map(({ long }) => `${path} ${long}`);
  return [
    path,
    ...flags,
    ...command.commands.flatMap((inner) => commandNames(inner, `${path} ${inner.name()}`)),
  ];
}

function fieldNames(owner, schema) {
  return Object.entries(schema?.properties ?? {}).flatMap(([name, field]) => [
    `${owner} ${name}`,
    ...(schema.required?.includes(name) ? [] : [`${owner} without ${name}`]),
    ...(field.enum ?? []).map((choice) => `${owner} ${name}=${choice}`),
  ]);
}

function routeNames({ paths }) {
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { parameters, requestBody }]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const query = parameters
        .filter((parameter) => parameter.in === 'query')
        .map(({ name }) => `${route} ?${name}`);
      return [route, ...query, ...fieldNames(route, requestBody?.content['application/json']?.schema)];
    }),
  );
}

function methodNames(object) {
  if (!object || object === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(object).filter((name) => name !== 'constructor');
  return [...own, ...methodNames(Object.getPrototypeOf(object))];
}

async function libraryNames({ url }) {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const library = await import(join(ROOT, exports['.'].node.default));
  const sheaf = new library.Sheaf({ url, token: 'unused' });
  return [
    ...Object.keys(exports).map((entry) => `import ${entry}`),
    ...Object.keys(library).map((name) => `export ${name}`),
    ...methodNames(sheaf).map((name) => `sheaf.${name}`),
    ...methodNames(sheaf.project('shop')).map((name) => `project.${name}`),
  ];
}

/** Every name that a program can rely on: commands, flags, routes, tools, arguments, settings and the library. */
export async function publicNames(sheaf: ReturnType<typeof installation>): Promise<string[]> {
  const api = await (await sheaf.fetch('/api/openapi.json')).json();
  return [
    ...commandNames(await loadProgram()),
    ...routeNames(api),
    ...Object.keys(SETTINGS),
    ...(await libraryNames(sheaf)),
  ].sort();
}
