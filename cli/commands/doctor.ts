import { counted } from '../../worker/core/counts';
import type { Finding } from '../doctor/finding';
import { checkHosts } from '../doctor/hosts';
import { checkService } from '../doctor/service';
import { checkStores } from '../doctor/stores';
import { paint } from '../system/terminal/colour';
import { FAILURE } from '../system/terminal/failure';
import { runnable } from '../system/terminal/hints';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

const COLOURS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

function describe({ check, status, detail, fix }: Finding): string {
  const line = `${paint(COLOURS[status], status.padEnd(8))}${check.padEnd(10)}${detail}`;
  return fix ? `${line}\n${' '.repeat(18)}${paint('bold', 'Fix:')} ${runnable(fix)}` : line;
}

async function runDoctor(flags: CommonFlags): Promise<void> {
  const checks: Finding[] = [];
  for (const findings of [checkService(flags.project), checkStores(), checkHosts()]) {
    for await (const finding of findings) {
      checks.push(finding);
      if (!flags.json) console.log(describe(finding));
    }
  }
  const count = (wanted: Finding['status']): number =>
    checks.filter(({ status }) => status === wanted).length;
  const summary = `\n${counted(count('failed'), 'failure')}, ${counted(count('warning'), 'warning')}.`;
  print(flags, { ok: count('failed') === 0, checks }, summary);
  if (count('failed') > 0) process.exitCode = FAILURE;
}

export const doctor: CommandDefinition = (program) => {
  addCommand(program, 'doctor', 'find what is wrong, and say how to fix it').action(runDoctor);
};
