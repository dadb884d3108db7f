import { statSync } from 'node:fs';
import { SheafError } from '../../worker/core/errors';
import { git } from '../checkout/git';
import { openHome } from '../local/home';
import { heldLinks, stopHolder } from '../local/lock';
import { isOff, offBecauseOf, offFolders, saveOffFolders } from '../local/off';
import { isHomeOrAbove, isWithin, realPath } from '../local/places';
import { runnable } from '../terminal/hints';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

/** The folder that was named, else the repo that holds the current one. */
async function folderMeant(given: string | undefined): Promise<string> {
  if (given !== undefined) return realPath(given);
  const top = await git('.', 'rev-parse', '--show-toplevel');
  return realPath(top && !isHomeOrAbove(top) ? top : '.');
}

async function turnOff(given: string | undefined, flags: CommonFlags): Promise<void> {
  const folder = await folderMeant(given);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SheafError('not_found', `${folder} is not a folder. Give the folder to keep out of Sheaf.`);
  }
  openHome();
  saveOffFolders([...new Set([...offFolders(), folder])]);
  // A link that holds the folder inside its own would go on serving it.
  const links = (await heldLinks()).filter(({ root }) => root && (isOff(root) || isWithin(folder, root)));
  await Promise.all(links.map(({ name }) => stopHolder(name)));
  const text = `Sheaf is off in ${folder}. \`sheaf on\` lets it in again.
What is already stored stays: \`sheaf project delete\` removes it.`;
  print(flags, { folder, off: true }, runnable(text));
}

async function turnOn(given: string | undefined, flags: CommonFlags): Promise<void> {
  const here = offBecauseOf('.') === realPath('.') ? '.' : undefined;
  const folder = await folderMeant(given ?? here);
  const listed = offFolders();
  if (listed.includes(folder)) saveOffFolders(listed.filter((off) => off !== folder));
  const above = offBecauseOf(given ?? '.');
  if (above) {
    throw new SheafError(
      'conflict',
      `${folder} is off with all of ${above}. Run \`sheaf on\` in that folder.`,
    );
  }
  print(flags, { folder, off: false }, `Sheaf is on in ${folder}.`);
}

export const off: CommandDefinition = (program) => {
  addCommand(program, 'off [dir]', 'keep a folder out of Sheaf: no index, no tools, no capture').action(
    turnOff,
  );
  addCommand(program, 'on [dir]', 'let a folder in again').action(turnOn);
};
