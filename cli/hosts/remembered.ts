import { currentSettings, homePath, readPrivateJson, writePrivate } from '../home/home';

// An agent starts Sheaf without the shell's variables. Were they lost, a server started by a hook
// after a reboot would come up on another port, with another database.

const FILE = 'host-settings.json';

/** The installed commands get SHEAF_HOME as a flag, and SHEAF_PROJECT differs from folder to folder. */
const NOT_KEPT = ['SHEAF_HOME', 'SHEAF_PROJECT'];

export function settingsToRemember(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(currentSettings()).filter(([name]) => !NOT_KEPT.includes(name)));
}

export function rememberSettings(): void {
  writePrivate(homePath(FILE), JSON.stringify(settingsToRemember()));
}

/** In a command that an agent started, applies the settings that `install` saved. Variables already set win. */
export function recallSettings(home: string | undefined): void {
  if (home) process.env.SHEAF_HOME = home;
  const { SHEAF_TOKEN, ...others } = readPrivateJson<Record<string, string>>(homePath(FILE)) ?? {};
  // A token goes only to the server that it was given for.
  const isSameServer = !process.env.SHEAF_URL || process.env.SHEAF_URL === others.SHEAF_URL;
  for (const [name, value] of Object.entries({ ...others, ...(isSameServer && { SHEAF_TOKEN }) })) {
    if (value) process.env[name] ||= value;
  }
}
