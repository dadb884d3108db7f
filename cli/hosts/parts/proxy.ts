import type { Draft } from '../files/draft';
import type { Settings } from '../files/settings';
import type { HostPart } from '../host';
import { settingsIn } from './server';

/** How a host is told where to send its model calls. */
export interface BaseUrlSetting {
  /** The base URL that Sheaf set. */
  ours(settings: Settings): string | undefined;
  /** The name of a setting that already sends them somewhere else. */
  rival(settings: Settings): string | undefined;
  set(settings: Settings, url: string): void;
  unset(settings: Settings): void;
  /** Sheaf's setting for where the proxy forwards, and the host's for the provider's key. */
  upstreamVariable: string;
  keyVariable: string;
}

export function proxyPart(file: string, setting: BaseUrlSetting): HostPart {
  const remove = (draft: Draft): void => {
    const settings = settingsIn(draft);
    if (setting.ours(settings)) setting.unset(settings);
  };
  return {
    what: 'proxy',
    file,

    add(draft, { proxyUrl, isShared }) {
      if (!proxyUrl) {
        if (draft.text.includes('sheaf')) remove(draft);
        return [];
      }
      if (isShared(draft.target)) {
        const next = 'The base URL holds a token: have git ignore the file, or install without --proxy.';
        throw draft.refusal('is visible to git', next);
      }
      const settings = settingsIn(draft);
      const rival = setting.rival(settings);
      if (rival) {
        const next = `To put Sheaf in front of that provider, move its URL to ${setting.upstreamVariable} and try again.`;
        throw draft.refusal(`already sets ${rival}`, next);
      }
      setting.set(settings, proxyUrl);
      draft.holdsToken = true;
      return [`Set ${setting.keyVariable}: the proxy takes an API key, and no subscription login.`];
    },

    remove,

    find(draft) {
      const url = setting.ours(settingsIn(draft));
      return url ? { url } : undefined;
    },
  };
}
