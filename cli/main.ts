async function main([command, ...rest]: string[]): Promise<void> {
  // Hooks run many times in a session and must exit 0 whatever they are given, so they skip the parser.
  if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
    const { runHook } = await import('./hosts/hook/run');
    await runHook(rest);
  } else if (command === 'hold-links') {
    const { runHost } = await import('./link/host');
    await runHost();
  } else {
    const { runProgram } = await import('./commands/program');
    await runProgram(process.argv.slice(2));
  }
}

main(process.argv.slice(2));

export {};
