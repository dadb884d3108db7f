import type { Restored } from '../local/restore';
import { runnable } from '../system/terminal/hints';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

const AFTERWARDS: Record<string, string> = {
  Codebase: 'Linked folders sync again by themselves, and `sheaf up` syncs another.',
  Keyring: 'Check `sheaf token list`: a token that was revoked since then works again.',
};

function describe({ store, kept, backupTime }: Restored): string {
  const outcome = backupTime
    ? `is restored from its backup of ${new Date(backupTime).toLocaleString()}. What was written since is not in it.`
    : 'has no backup, and starts empty.';
  const next = backupTime || store === 'Codebase' ? AFTERWARDS[store] : undefined;
  return [`The damaged ${store} store ${outcome}`, next, `The damaged copy is in ${kept}`]
    .filter(Boolean)
    .join('\n  ');
}

async function runRestore(flags: CommonFlags): Promise<void> {
  const [{ restoreStores }, { importFile }] = await Promise.all([
    import('../local/restore'),
    import('../transfer/import'),
  ]);
  const restored = await restoreStores(importFile);
  const text = restored.map(describe).join('\n') || 'No store is damaged, so nothing was changed.';
  print(flags, { restored }, runnable(text));
}

export const restore: CommandDefinition = (program) => {
  const description = "replace the local server's damaged stores with their newest backups";
  addCommand(program, 'restore', description).action(runRestore);
};
