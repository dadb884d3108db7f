import { counted } from '../../worker/core/counts';
import { listHeldLinks, listLinkHosts, stopHolder } from '../home/lock';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

interface Stopped {
  server: boolean;
  links: number;
}

export async function stopEverything(): Promise<Stopped> {
  const links = await listHeldLinks();
  await Promise.all(links.map(({ name }) => stopHolder(name)));
  await Promise.all((await listLinkHosts()).map(({ name }) => stopHolder(name)));
  return { server: await stopHolder('server'), links: links.length };
}

export function describeStop({ server, links }: Stopped): string {
  const things = [...(server ? ['the server'] : []), ...(links > 0 ? [counted(links, 'link')] : [])];
  return things.length > 0 ? `Stopped ${things.join(' and ')}.` : 'Nothing was running.';
}

export const stop: CommandDefinition = (program) => {
  addCommand(program, 'stop', 'stop the local server and every link').action(async (flags: CommonFlags) => {
    const stopped = await stopEverything();
    print(flags, stopped, describeStop(stopped));
  });
};
