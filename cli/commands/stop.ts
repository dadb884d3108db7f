import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { homePath } from '../local/home';
import { stopHolder } from '../local/lock';
import { addCommand, type CommandDefinition, type CommonFlags, counted, print } from './command';

export const stop: CommandDefinition = (program) => {
  addCommand(program, 'stop', 'stop the local server and every link').action(async (flags: CommonFlags) => {
    const checkouts = existsSync(homePath('checkouts')) ? readdirSync(homePath('checkouts')) : [];
    const stopped = await Promise.all(checkouts.map((file) => stopHolder(`link-${basename(file, '.json')}`)));
    const links = stopped.filter(Boolean).length;
    const server = await stopHolder('server');
    const text =
      server || links > 0
        ? `Stopped ${server ? 'the server and ' : ''}${counted(links, 'link')}.`
        : 'Nothing was running.';
    print(flags, { server, links }, text);
  });
};
