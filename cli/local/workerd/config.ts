// workerd's configuration is Cap'n Proto text, whose schema is workerd.capnp in the workerd package.

export type Value = string | number | boolean | Embedded | Value[] | { [field: string]: Value };

/** The content of a file, by its path from the folder that workerd is told to import from. */
export class Embedded {
  constructor(readonly path: string) {}
}

function quoted(text: string): string {
  const bytes = Buffer.from(text).toString('latin1');
  const escaped = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${bytes.replace(/[^ -~]|["\\]/g, escaped)}"`;
}

function written(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object') return String(value);
  if (value instanceof Embedded) return `embed ${quoted(`/${value.path}`)}`;
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  const fields = Object.entries(value).map(([name, field]) => `${name} = ${written(field)}`);
  return `(${fields.join(',\n')})`;
}

/** A configuration whose one socket, `http`, leads to the service called `entry`. */
export function configText(entry: string, services: Value[], v8Flags: string[] = []): string {
  const config = { services, v8Flags, sockets: [{ name: 'http', service: { name: entry }, http: {} }] };
  return `using Workerd = import "/workerd/workerd.capnp";\nconst config :Workerd.Config = ${written(config)};\n`;
}
