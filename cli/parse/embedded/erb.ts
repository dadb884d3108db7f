import { posix } from 'node:path';
import { pascalCase, singular } from '../../../worker/core/casing';
import { type Draft, instance, namespace } from '../drafts';
import type { Language, Rule } from '../language';
import { ruby } from '../languages/ruby';
import type { EmbeddedFormat } from './format';
import type { Regions } from './regions';

const OWNER = '[owner]';
const TAG = /<%(?!%)(#|[=-]*)([\s\S]*?)(?:-?%>|($))/g;

/** A view has the instance variables of its controller. */
const instanceVariable: Rule = (node, file) =>
  file.mention(node, [
    'within',
    file.lookup(OWNER),
    node.text,
    ['within', instance(namespace('ApplicationController')), node.text, undefined],
  ]);

const language: Language = { ...ruby, rules: { ...ruby.rules, instance_variable: instanceVariable } };

/** The code of all tags as one program, since a block may open in one and close in another. */
function programOf(regions: Regions): string {
  let program = '';
  for (const { 1: mark = '', 2: code = '', 3: unclosed, index } of regions.source.text.matchAll(TAG)) {
    if (unclosed !== undefined) regions.broken(index);
    else if (mark !== '#') program = `${program.padEnd(index + 2 + mark.length)}${code}\n`;
  }
  return program;
}

function ownerOf(folder: string): Draft {
  const name = folder.split('/').map(pascalCase).join('.');
  return instance(namespace(name.endsWith('Mailer') ? name : `${name}Controller`));
}

export const erb: EmbeddedFormat = {
  name: 'erb',
  files: /\.erb$/i,
  kind: 'template',
  title: (path) => /(?:^|\/)views\/(.*)/.exec(path)?.[1] ?? posix.basename(path),
  language: () => language,
  read(regions, title) {
    const { file } = regions;
    const { dir, base } = posix.parse(title);
    file.bind(OWNER, ownerOf(dir));
    const locals = /<%#\s+locals: \((.{0,500})\)/.exec(regions.source.text)?.[1] ?? '';
    for (const [name] of locals.matchAll(/\w+(?=:)/g)) file.bind(name, undefined);
    // The partial `comments/_comment` is given a Comment.
    const model = singular(posix.basename(dir));
    if (base.startsWith(`_${model}.`)) file.bind(model, instance(namespace(pascalCase(model))));
    file.visitChildren(regions.parse(programOf(regions), 0));
  },
};
