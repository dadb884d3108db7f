import type { ConsentDescription } from '@cloudflare/workers-oauth-provider';
import { html, raw } from 'hono/html';

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 30rem; margin: 10vh auto; padding: 0 1rem; overflow-wrap: anywhere }
  label { display: block; margin: 1rem 0 }
  input[type=password] { box-sizing: border-box; width: 100%; padding: .5rem; font: inherit }
  button { padding: .5rem 1.5rem; font: inherit }
  [role=alert] { padding: .5rem 1rem; border-left: 4px solid #d33 }`;

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
};

/** An app's own scheme decides who gets the code, whatever host follows it. */
function destinationOf({
  redirectUri,
  redirectHost,
  redirectIsLoopback,
}: ConsentDescription): [string, string] {
  const { protocol } = new URL(redirectUri);
  if (!/^https?:$/.test(protocol)) return [protocol, ' links, which an app on your computer opens'];
  return [redirectHost, redirectIsLoopback ? ', an app on your computer' : ''];
}

/**
 * Asks for a Sheaf token. Anyone can register a client under any name, so the page says where access goes.
 * It needs no guard against forged posts: a browser holds nothing that would approve one.
 */
export async function consentPage(client: ConsentDescription, problem?: string): Promise<Response> {
  const [destination, remark] = destinationOf(client);
  const page = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Connect to Sheaf</title>
      <style>${raw(STYLE)}</style>
      <main>
        <h1>Connect ${client.clientName} to Sheaf?</h1>
        <p>
          It will use Sheaf's tools as you, and see your memory and code. It chose its own name. Access goes to
          <strong>${destination}</strong>${remark}.
          Go on only if you have just added this server there.
        </p>
        ${problem ? html`<p role="alert">${problem}</p>` : ''}
        <form method="post">
          <label>Your Sheaf token <input type="password" name="token" autocomplete="off" required autofocus></label>
          <label><input type="checkbox" name="readOnly"> Let it only read</label>
          <button name="decision" value="allow">Allow</button>
          <button name="decision" value="deny" formnovalidate>Deny</button>
        </form>
        <p>It gets a token of its own, not yours. End that with <code>sheaf token revoke</code>.</p>
      </main>
    </html>`;
  return new Response(String(page), { status: problem ? 401 : 200, headers: HEADERS });
}
