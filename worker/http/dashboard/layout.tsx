import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import chartStyle from './charts/charts.css';
import { ReadFrom } from './checkout';
import type { View } from './parts';
import readingStyle from './reading.css';
import pageStyle from './style.css';
import { pathOf, type Visit } from './visit';

export interface Page {
  title: string;
  /** The entry of the menu that it belongs to. */
  section?: string;
  lead?: Child;
  /** Set when it depends on the checkout, to what the code's answer said of its own age. */
  notices?: string[];
  body: Child;
}

const MENU = { '': 'Savings', memory: 'Memory', sessions: 'Sessions', code: 'Code', setup: 'Set-up' };

const STYLE = pageStyle + readingStyle + chartStyle;

/** The only script. Only copying, and changing tokens, need it. */
const SCRIPT = `if (location.hash.startsWith('#key=')) {
  localStorage.setItem('key', location.hash.slice(5));
  history.replaceState(null, '', location.pathname + location.search);
}
for (const field of document.querySelectorAll('input[name=key]')) {
  field.form.onsubmit = () => { field.value = localStorage.getItem('key'); };
}
for (const button of document.querySelectorAll('button.copy')) {
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.closest('figure').querySelector('pre').textContent);
    button.textContent = 'Copied';
  };
}`;

const LOGO = 'M12 21V4M12 21C12 14 9 9 5 6M12 21c0-7 3-12 7-15M8.5 16.5h7';
const ICON = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="${LOGO}" fill="none" stroke="#b7791f" stroke-width="2.4" stroke-linecap="round"/></svg>`)}`;

async function hashSourceOf(text: string): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(hash)))}'`;
}

/** Allows this file's own style and script, by their hashes, and nothing else. */
export async function contentSecurityPolicy(): Promise<string> {
  const allowed = `style-src ${await hashSourceOf(STYLE)}; script-src ${await hashSourceOf(SCRIPT)}; img-src data:`;
  return `default-src 'none'; ${allowed}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`;
}

export function Logo(): View {
  return (
    <span class="logo">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={LOGO} />
      </svg>
      Sheaf
    </span>
  );
}

export function Document({ title, children }: { title: string; children: Child }): View {
  return (
    <>
      {raw('<!doctype html>')}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${title} · Sheaf`}</title>
          <link rel="icon" href={ICON} />
          {raw(`<style>${STYLE}</style>`)}
        </head>
        <body>
          {children}
          {raw(`<script>${SCRIPT}</script>`)}
        </body>
      </html>
    </>
  );
}

export function Layout({ visit, page }: { visit: Visit; page: Page }): View {
  const { project, projects, href, me, user } = visit;
  return (
    <Document title={page.title}>
      <a class="skip" href="#main">
        Skip to content
      </a>
      <header class="bar">
        <Logo />
        <nav aria-label="Pages">
          {Object.entries(MENU).map(([name, label]) => (
            <a href={href(name)} aria-current={name === page.section ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <button type="button" class="account" popovertarget="menu">
          <span>{project}</span> <span class="quiet">{me.person}</span>
        </button>
        <div id="menu" popover="auto">
          <p>
            Signed in as <strong>{me.person}</strong>, with the role {me.role}, in the space {me.space}.
          </p>
          <nav aria-label="Projects" class="stack">
            {projects.map((name) => (
              <a
                href={href(page.section ?? '', {
                  project: name,
                  checkout: undefined,
                  branch: undefined,
                  user: undefined,
                })}
              >
                {name}
              </a>
            ))}
          </nav>
          <form method="post" action={pathOf('leave')}>
            <button type="submit">Sign out</button>
          </form>
        </div>
      </header>
      <main id="main">
        <h1>{page.title}</h1>
        {page.lead && <p class="lead">{page.lead}</p>}
        {user && (
          <p role="note">
            This is what your app sees for its end user <strong>{user}</strong>.{' '}
            <a href={href(page.section ?? '', { user: undefined })}>Back to your own</a>
          </p>
        )}
        {page.notices && <ReadFrom visit={visit} notices={page.notices} />}
        {page.body}
      </main>
    </Document>
  );
}
