import { keepLogShort, localToken } from '../home/home';
import { reportStartup } from '../servers/spawn';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

export const serve: CommandDefinition = (program) => {
  addCommand(program, 'serve', 'run the local server in the foreground')
    .option('--host <address>', 'listen here in place of 127.0.0.1; 0.0.0.0 lets other machines in')
    .action(async (flags: CommonFlags & { host?: string }) => {
      if (flags.project) process.env.SHEAF_PROJECT = flags.project;
      const { startServer } = await import('../local/server');
      const stop = (status: number): Promise<void> => server.stop().finally(() => process.exit(status));
      const server = await startServer((reason) => {
        console.error(`sheaf: ${reason} Run \`sheaf doctor\`, and start the server again.`);
        void stop(1);
      }, flags.host);
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop(0));
      const { sendOffFolders } = await import('../servers/off-folders');
      await sendOffFolders({ url: server.url, token: localToken() }, { isLocal: true });
      print(
        flags,
        { url: server.url },
        `Sheaf is serving on ${server.url}${flags.host ? `, listening on ${flags.host}` : ''}`,
      );
      await reportStartup({ ready: true });
      if (process.send) keepLogShort('server');
      const { sendWaiting } = await import('../capture/spool');
      await sendWaiting({ wait: false });
    });
};
