import { counted } from '../../worker/core/counts';
import type { AddedDocument } from '../../worker/core/memory';
import { openAndFlush } from '../capture/flush';
import { documentName, readDocument } from '../checkout/documents';
import { loadState } from '../checkout/state';
import { listFiles } from '../checkout/walk';
import { addDocument, listDocuments, pinDocument, removeDocument } from '../client/documents';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { waitShowingProgress } from './memory-status';

const OUTCOMES: Record<AddedDocument['outcome'], string> = {
  added: 'added',
  replaced: 'replaced the old version',
  unchanged: 'unchanged',
  duplicate: 'already stored as',
};

interface AddFlags extends CommonFlags {
  wait?: boolean;
  pin?: boolean;
  session?: string;
}

async function add(files: string[], flags: AddFlags): Promise<void> {
  const { checkout, project } = await openAndFlush('.', flags.project);
  const synced = checkout.isRepo
    ? (await listFiles(checkout)).files
    : new Set(loadState(checkout.id).files.keys());
  // All are checked first, so that one wrong path does not leave the job half done.
  const documents = files.map((file) => readDocument(checkout.root, file, synced));
  for (const document of documents) {
    const added = await addDocument(project, document);
    const detail = added.outcome === 'duplicate' ? added.name : `(${counted(added.tokens, 'token')})`;
    const pinned = Boolean(flags.pin || flags.session);
    if (pinned) await pinDocument(project, added.name, flags.session);
    const pin = pinned
      ? `, pinned to ${flags.session ?? 'the next session that takes a turn through the proxy'}`
      : '';
    print(flags, { ...added, pinned }, `${document.name}: ${OUTCOMES[added.outcome]} ${detail}${pin}`);
  }
  if (flags.wait) await waitShowingProgress(project);
}

async function list(flags: CommonFlags): Promise<void> {
  const { project } = await openAndFlush('.', flags.project);
  const documents = await listDocuments(project);
  const lines = documents.map(
    ({ name, tokens, addedAt, author }) =>
      `${name}  ${counted(tokens, 'token')}, added ${addedAt.slice(0, 10)} by ${author}`,
  );
  print(flags, { documents }, lines.join('\n') || 'No documents. Add one with `sheaf doc add FILE`.');
}

async function remove(names: string[], flags: CommonFlags): Promise<void> {
  const { checkout, project } = await openAndFlush('.', flags.project);
  const documents = await listDocuments(project);
  for (const given of names) {
    const fromHere = documentName(checkout.root, given);
    const name = documents.some((document) => document.name === fromHere) ? fromHere : given;
    await removeDocument(project, name);
    print(flags, { name, removed: true }, `${name}: removed`);
  }
}

export const doc: CommandDefinition = (program) => {
  const group = program.command('doc').description("manage the documents in a project's memory");
  addCommand(group, 'add <files...>', 'add text, Markdown or source files, or replace their old versions')
    .option('--pin', 'have the proxy send them whole, in the next session that takes a turn through it')
    .option('--session <id>', 'pin them to this session')
    .option('--wait', 'return when all is embedded')
    .action(add);
  addCommand(group, 'list', 'list the documents').action(list);
  addCommand(group, 'remove <names...>', 'remove documents, by name or path').action(remove);
};
