import { spawn } from 'node:child_process';
import { openAndFlush } from '../capture/flush';
import { createTicket } from '../client/tokens';
import { refuseIfOnlyAtLogin } from '../workspace/no-clone';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

/** None goes through a shell, so the URL stays one argument. */
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openInBrowser(url: string): void {
  const [program = 'xdg-open', ...args] = process.env.BROWSER
    ? [process.env.BROWSER]
    : (OPENERS[process.platform] ?? []);
  // With no browser here, the printed link still serves.
  spawn(program, [...args, url], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

export const open: CommandDefinition = (program) => {
  addCommand(program, 'open', 'open the dashboard, signed in')
    .option('--no-browser', 'only print the link')
    .action(async (flags: CommonFlags & { browser: boolean }) => {
      const workspace = await openAndFlush('.', flags.project);
      await refuseIfOnlyAtLogin(workspace);
      const { project, checkout } = workspace;
      const { server, name } = project;
      const ticket = await createTicket(server);
      const url = `${server.url}/dashboard/enter?${new URLSearchParams({ ticket, project: name, checkout: checkout.root })}`;
      if (flags.browser && !flags.json) openInBrowser(url);
      print(flags, { url }, `${url}\nThis link signs one browser in, within two minutes.`);
    });
};
