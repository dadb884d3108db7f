import { findCheckout } from '../checkout/checkout';
import { runningServer } from '../local/background';
import { holderOf } from '../local/lock';
import { openWorkspace, usesRemote } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, counted, print } from './command';
import { memoryStatusOf } from './memory-status';

export const status: CommandDefinition = (program) => {
  addCommand(program, 'status', "show the server, and this folder's index and link").action(
    async (flags: CommonFlags) => {
      if (!usesRemote(await findCheckout('.', flags.project)) && !(await runningServer())) {
        const { project } = await findCheckout('.', flags.project);
        return print(
          flags,
          { project, server: null },
          'The server is not running. Start it with `sheaf up`.',
        );
      }
      const { checkout, project } = await openWorkspace('.', flags.project);
      const server = {
        url: project.server.url,
        pid: usesRemote(checkout) ? undefined : (await holderOf('server'))?.pid,
      };
      const synced = (await project.checkouts()).find(({ id }) => id === checkout.id);
      const memory = await memoryStatusOf(project);
      const lines = [
        `Server   ${server.url}${server.pid ? ` (pid ${server.pid})` : ''}`,
        `Project  ${project.name}`,
        `Index    ${synced ? counted(synced.files, 'file') : 'none: run `sheaf up`'}`,
        `Link     ${synced?.linked ? 'open' : 'closed'}`,
        `Memory   ${memory.text}`,
      ];
      print(
        flags,
        { project: project.name, server, checkout: synced ?? null, memory: memory.status },
        lines.join('\n'),
      );
    },
  );
};
