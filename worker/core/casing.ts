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
