// Frameworks find one thing by another's name, written in another case.

/** `user-card` and `user_card` give `UserCard`. */
export function pascalCase(name: string): string {
  return name
    .split(/[^\p{L}\p{N}]+/u)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('');
}

export function camelCase(name: string): string {
  return pascalCase(name).replace(/^./, (first) => first.toLowerCase());
}

const SINGULARS: [RegExp, string][] = [
  [/people$/, 'person'],
  [/children$/, 'child'],
  [/(?<!mov|cook)ies$/, 'y'],
  [/(?<=ss|x|ch|sh|tatus|lias)es$/, ''],
  [/s$/, ''],
];

/** Of an English noun in lower case, as Rails names a model after its association. */
export function singular(plural: string): string {
  const [ending, replacement] = SINGULARS.find(([pattern]) => pattern.test(plural)) ?? [/$/, ''];
  return plural.replace(ending, replacement);
}
