import * as z from 'zod';

/** What can be set for a project. A request sends only the keys that it changes. */
export const SettingsChange = z
  .strictObject({
    proxyMode: z
      .enum(['memory', 'window', 'off'])
      .nullable()
      .describe("The proxy's mode for requests that name none. Null leaves it to the server."),
    sharePassages: z.boolean().describe("Whether teammates can recall each other's verbatim passages"),
  })
  .partial();

export type SettingsChange = z.infer<typeof SettingsChange>;
export type ProjectSettings = Required<SettingsChange>;

export const DEFAULT_SETTINGS: ProjectSettings = { proxyMode: null, sharePassages: false };
