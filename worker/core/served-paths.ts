const SECRET_FILES = [
  /(^|\/)\.env(\.(?!example|sample|template)[^/]*)?$/i,
  /(^|\/)(\.envrc|\.dev\.vars(\.(?!example)[^/]*)?|\.npmrc|\.netrc|\.pypirc|\.pgpass|\.git-credentials)$/i,
  /(^|\/)(\.aws\/credentials|\.ssh\/[^/]+|id_(rsa|dsa|ecdsa|ed25519))$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|tfstate)$/i,
];

/** Whether a file's name says that it holds secrets. Such a file is neither synced nor served. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILES.some((pattern) => pattern.test(path));
}

/** Why Sheaf never serves a path, whatever the checkout holds. */
export function refusalOf(path: string): string | undefined {
  const names = path.split(/[\\/]/);
  if (/^([\\/]|~[\\/]|[a-z]:[\\/])/i.test(path)) {
    return `${path} is refused: it is an absolute path. Give it from the root of the repo.`;
  }
  if (names.includes('..')) {
    return `${path} is refused: ".." may lead outside the checkout. Give the path from the root of the repo.`;
  }
  if (names.some((name) => name.toLowerCase() === '.git')) {
    return `${path} is refused: git's own files are never served. Use git for them.`;
  }
  if (isSecretFile(names.join('/')))
    return `${path} is refused: such a file holds secrets. Open it yourself.`;
  return undefined;
}
