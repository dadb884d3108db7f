import { DurableObject } from 'cloudflare:workers';
import { SheafError } from '../core/errors';
import { innermostAt } from '../core/folders';
import { holderOf } from '../core/identity';
import type { ProjectNames } from '../core/project-names';
import type { Env } from '../platform/env';
import { migrateObject } from '../platform/object-schema';
import { pruneDaily } from '../platform/pruning';
import { ALIASES_SCHEMA, Aliases } from './aliases';
import {
  type BindingChange,
  DIRECTORY_SCHEMA,
  type Enquiry,
  type Located,
  SessionDirectory,
} from './directory';
import { OFF_FOLDERS_SCHEMA, OffFolders } from './off-folders';

const SCHEMA = [
  `CREATE TABLE projects (
     name TEXT PRIMARY KEY,
     created_at INTEGER NOT NULL
   );
   CREATE TABLE roots (
     person TEXT NOT NULL,
     root TEXT NOT NULL,
     project TEXT NOT NULL,
     PRIMARY KEY (person, root)
   );
   ${DIRECTORY_SCHEMA}`,
  ALIASES_SCHEMA,
  OFF_FOLDERS_SCHEMA,
];

/** One tenant: its projects, and which folder of whose machine belongs to which. */
export class Space extends DurableObject<Env> {
  readonly #directory = new SessionDirectory(this.ctx.storage.sql);
  readonly #aliases = new Aliases(this.ctx.storage.sql);
  readonly #off = new OffFolders(this.ctx.storage.sql);

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  addProject(name: string): void {
    this.ctx.storage.sql.exec('INSERT OR IGNORE INTO projects VALUES (?, ?)', name, Date.now());
  }

  projects(): string[] {
    const rows = this.ctx.storage.sql.exec<{ name: string }>('SELECT name FROM projects ORDER BY name');
    return rows.toArray().map(({ name }) => name);
  }

  removeProject(name: string): void {
    this.ctx.storage.sql.exec('DELETE FROM projects WHERE name = ?', name);
    this.ctx.storage.sql.exec('DELETE FROM roots WHERE project = ?', name);
    this.#directory.removeProject(name);
    this.#aliases.removeProject(name);
  }

  /** The project that each name leads to. */
  resolve(names: string[]): string[] {
    return names.map((name) => this.#aliases.resolve(name));
  }

  namesOf(name: string): ProjectNames {
    const project = this.#aliases.resolve(name);
    return { project, aliases: this.#aliases.of(project) };
  }

  /** From now on, whatever led to `from` leads to `into`. `from` stays listed until it is removed. */
  forward(from: string, into: string): void {
    if (this.#aliases.resolve(from) === into) return;
    if (![from, into].includes(this.#aliases.resolve(into)) || this.#aliases.resolve(from) !== from) {
      throw new SheafError('conflict', 'One of those projects has just been renamed or merged. Try again.');
    }
    this.#aliases.add(from, into);
    if (this.projects().includes(from)) this.addProject(into);
    this.ctx.storage.sql.exec('UPDATE roots SET project = ? WHERE project = ?', into, from);
    this.#directory.moveProject(from, into);
  }

  /** Lists a project from another server, with those of its aliases that are free here. Says whether it was new. */
  adopt(project: string, aliases: string[]): boolean {
    const listed = this.projects();
    this.addProject(project);
    for (const name of aliases.toReversed()) {
      const isFree = name !== project && !listed.includes(name) && this.#aliases.resolve(name) === name;
      if (isFree) this.#aliases.add(name, project);
    }
    return !listed.includes(project);
  }

  /** The projects that a person has worked in at a folder. */
  projectsUsedAt(person: string, root: string): string[] {
    return this.#directory.homesAt(person, root);
  }

  addRoot(person: string, root: string, project: string): void {
    this.addProject(project);
    this.ctx.storage.sql.exec('INSERT OR REPLACE INTO roots VALUES (?, ?, ?)', person, root, project);
  }

  removeRoot(person: string, root: string, project: string): void {
    this.ctx.storage.sql.exec(
      'DELETE FROM roots WHERE person = ? AND root = ? AND project = ?',
      person,
      root,
      project,
    );
  }

  locate(enquiry: Enquiry): Located {
    const { person, project, cwd } = enquiry;
    const resolved = {
      ...enquiry,
      // Folders are the person's, and sessions their holder's.
      person: holderOf(enquiry),
      project: project && this.#aliases.resolve(project),
      fallback: this.#aliases.resolve(enquiry.fallback),
    };
    const atCwd = cwd && !project ? this.#projectAt(person, cwd) : undefined;
    const located = this.#directory.locate(resolved, atCwd);
    if (located.session) pruneDaily(this.ctx.storage, (before) => this.#directory.prune(before));
    return { ...located, offFolders: this.#off.of(person) };
  }

  setOffFolders(person: string, machine: string, keys: string[]): void {
    this.#off.set(person, machine, keys);
  }

  changeSession(holder: string, id: string, change: BindingChange): void {
    this.#directory.change(holder, id, change);
  }

  #projectAt(person: string, cwd: string): string | undefined {
    const roots = this.ctx.storage.sql.exec<{ root: string; project: string }>(
      'SELECT root, project FROM roots WHERE person = ?',
      person,
    );
    return innermostAt(roots.toArray(), cwd)?.project;
  }
}
