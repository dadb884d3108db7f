import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { parse } from 'smol-toml';
import { homePath, writePrivate } from '../../home/home';
import { packageFile } from '../../system/package-files';
import { objectsFolder } from '../objects/files';
import { LOOPBACK } from '../port';
import { configText, Embedded, type Value } from '../workerd/config';
import type { Launch } from '../workerd/process';
import type { ServiceDoor } from './services';

interface WranglerConfig {
  name: string;
  compatibility_date: string;
  compatibility_flags: string[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
}

/** For `collectIfDue` in the Worker. */
const V8_FLAGS = ['--expose-gc'];

/** What Node would trust besides the system's certificates. On Windows workerd finds none by itself. */
function readCertificates(): string[] {
  const file = process.env.NODE_EXTRA_CA_CERTS;
  const extra = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
  return [
    ...(process.platform === 'win32' ? rootCertificates : []),
    ...(extra.match(/-----BEGIN CERTIFICATE-----[\s\S]+?-----END CERTIFICATE-----/g) ?? []),
  ];
}

/** The bundle that `wrangler deploy` ships, as wrangler.toml describes it. */
function workerService(variables: string[], services: string[]): Value & { name: string } {
  const config = parse(readFileSync(packageFile('wrangler.toml'), 'utf8')) as unknown as WranglerConfig;
  const objects = config.durable_objects.bindings;
  const texts = readdirSync(packageFile('dist/worker')).filter((name) => name !== 'index.js');
  return {
    name: config.name,
    worker: {
      modules: [
        { name: 'index.js', esModule: new Embedded('index.js') },
        ...texts.map((name) => ({ name, text: new Embedded(name) })),
      ],
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      bindings: [
        ...variables.map((name) => ({ name, fromEnvironment: name })),
        ...services.map((name) => ({ name, service: { name } })),
        ...objects.map(({ name, class_name }) => ({
          name,
          durableObjectNamespace: { className: class_name },
        })),
      ],
      // The key names a class's folder and goes into each object's id, so it is a stored format.
      durableObjectNamespaces: objects.map(({ class_name }) => ({
        className: class_name,
        uniqueKey: `${config.name}-${class_name}`,
        enableSql: true,
      })),
      durableObjectStorage: { localDisk: 'objects' },
    },
  };
}

/** Writes workerd's configuration, and says how to start it. A restart writes nothing, so it works on a full disk. */
export function prepareWorker(
  variables: Record<string, string>,
  door: ServiceDoor,
): Omit<Launch, 'host' | 'port'> {
  const worker = workerService(Object.keys(variables), door.names);
  const tlsOptions = { trustBrowserCas: true, trustedCertificates: readCertificates() };
  const services = [
    worker,
    { name: 'objects', disk: { path: objectsFolder(), writable: true } },
    // A model may be served from this machine, or through a VPN that hands out reserved addresses.
    { name: 'internet', network: { allow: ['public', 'private', '240.0.0.0/4'], tlsOptions } },
    ...door.names.map((name) => ({
      name,
      external: { address: door.address, http: { injectRequestHeaders: door.headersFor(name) } },
    })),
  ];
  const config = homePath('run', 'workerd.capnp');
  writePrivate(config, configText(worker.name, services, V8_FLAGS));
  mkdirSync(objectsFolder(), { recursive: true, mode: 0o700 });
  const inspector = Number(process.env.SHEAF_INSPECTOR_PORT);
  return {
    config,
    flags: [
      `--import-path=${packageFile('dist/worker')}`,
      ...(inspector ? [`--inspector-addr=${LOOPBACK}:${inspector}`] : []),
    ],
    env: variables,
    // Not piped, since a pipe is undone by the first failed write, as on a full disk.
    onOutput: (bytes) => process.stderr.write(bytes),
  };
}
