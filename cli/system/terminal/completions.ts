import type { Command } from 'commander';

export const SHELLS = ['bash', 'zsh', 'fish', 'powershell'] as const;
export type Shell = (typeof SHELLS)[number];

/** Each script asks `sheaf __complete`, so none goes stale. With no answer, the shell offers files. */
export const SCRIPTS: Record<Shell, string> = {
  bash: `_sheaf() {
  local IFS=$'\\n'
  COMPREPLY=($(sheaf __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _sheaf sheaf`,
  zsh: `#compdef sheaf
_sheaf() {
  local -a offers
  offers=(\${(f)"$(sheaf __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#offers )); then compadd -a offers; else _files; fi
}
if [[ $funcstack[1] == _sheaf ]]; then _sheaf "$@"; else compdef _sheaf sheaf; fi`,
  fish: `function __sheaf_offers
  set -l current (commandline -ct)
  set -l offers (sheaf __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q offers[1]; printf '%s\\n' $offers; else; __fish_complete_path "$current"; end
end
complete -c sheaf -f -a '(__sheaf_offers)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName sheaf -ScriptBlock {
  param($current, $line)
  $words = @($line.CommandElements | Select-Object -Skip 1 | ForEach-Object { "$_" })
  if (-not $current) { $words += ' ' }
  sheaf __complete '--' @words
}`,
};

function choicesAfter(command: Command, before: string[], current: string): string[] {
  const optionNamed = (word?: string): Command['options'][number] | undefined =>
    command.options.find(({ long }) => long === word);
  const awaiting = optionNamed(before.at(-1));
  if (awaiting?.required) return awaiting.argChoices ?? [];
  const help = command.createHelp();
  if (current.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length > 0) return help.visibleCommands(command).map((below) => below.name());
  const given = before.filter((word, at) => !word.startsWith('-') && !optionNamed(before[at - 1])?.required);
  const last = command.registeredArguments.at(-1);
  return (command.registeredArguments[given.length] ?? (last?.variadic ? last : undefined))?.argChoices ?? [];
}

/** What the last of `words` could become. */
export function complete(command: Command, words: string[]): string[] {
  const below = words.length > 1 && command.commands.find((candidate) => candidate.name() === words[0]);
  if (below) return complete(below, words.slice(1));
  const current = words.at(-1)?.trim() ?? '';
  return choicesAfter(command, words.slice(0, -1), current).filter((choice) => choice.startsWith(current));
}
