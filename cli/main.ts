#!/usr/bin/env node

// Hooks run many times in a session and must exit 0 whatever they are given, so they skip the parser.
if (process.argv[2] === 'hook' && !process.argv.includes('--help') && !process.argv.includes('-h')) {
  const { runHook } = await import('./hosts/hook/run');
  await runHook(process.argv.slice(3));
} else {
  const { runProgram } = await import('./program');
  await runProgram(process.argv.slice(2));
}

export {};
