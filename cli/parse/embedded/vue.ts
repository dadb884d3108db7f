import { camelCase, pascalCase } from '../../../worker/core/casing';
import { ELEMENT } from '../../../worker/core/facts';
import { type Draft, member } from '../drafts';
import { PROPS, UNWRAPPED } from '../frameworks/vue';
import type { Language, Rule } from '../language';
import { tsx, typescript } from '../languages/typescript';
import type { EmbeddedFormat } from './format';
import {
  type Attribute,
  attributeOf,
  type Dialect,
  type Element,
  elementsNamed,
  type Markup,
  markupIn,
} from './markup';
import type { Regions, Span } from './regions';
import { bindPatterns, componentName, expression, handler, parseScript, useComponent } from './script';
import { readOptions } from './vue-options';

const IN_TEMPLATE = '[template]';
const LOOP = /^\s*(?!\s)\(?([\s\S]*?)\)?\s(?:in|of)\s([\s\S]*)$/d;
const BUILT_IN = /^(?:component|slot|template|transition|transition-group|keep-alive|teleport|suspense)$/i;

const dialect: Dialect = {
  braces: '{{',
  isRaw: (element, depth) =>
    depth === 0 ? element.name !== 'template' : attributeOf(element, 'v-pre') !== undefined,
};

/** A template sees what a ref holds. */
const identifier: Rule = (node, file) => {
  const value = file.mention(node, file.lookup(node.text));
  const isOwner = node.fieldName === 'object' || node.parent?.type === 'array';
  return isOwner && file.isBound(IN_TEMPLATE) ? ['within', value, UNWRAPPED, value] : value;
};

const rules = { ...typescript.rules, identifier };

function languageOf(source: string): Language {
  const base = /<script[^>]{0,200}\blang=["']?[jt]sx/.test(source) ? tsx : typescript;
  // Nuxt imports names for a script, so one that it does not bind may still be the repo's.
  return { ...base, rules, ambientNames: true };
}

function useTag(regions: Regions, { name, span }: Element): void {
  if (!/[A-Z.-]/.test(name) || BUILT_IN.test(name)) {
    // Vue 2 lets a registered component go by one word in lower case.
    if (!regions.file.isBound(`<${pascalCase(name)}>`)) return;
  }
  if (name.includes('.')) return void useComponent(regions, span);
  const { file } = regions;
  const bound = [`<${pascalCase(name)}>`, pascalCase(name), camelCase(name)].find((each) =>
    file.isBound(each),
  );
  file.call(regions.token(span), bound ? file.lookup(bound) : ['provided', pascalCase(name)]);
}

function readAttribute(regions: Regions, { name, span, value }: Attribute): void {
  if (value && /^(?:@|v-on:)/.test(name)) handler(regions, value);
  if (!/^(?::|v-(?!for$|slot|on:))/.test(name)) return;
  // `:title` alone is short for `:title="title"`.
  const short = /^:\w+$/.test(name) ? { start: span.start + 1, end: span.end } : undefined;
  expression(regions, value ?? short);
}

function readMarkup(regions: Regions, markup: Markup[]): void {
  for (const node of markup) {
    if (node.kind === 'code') expression(regions, node.span);
    else regions.file.scoped(() => readElement(regions, node));
  }
}

function readElement(regions: Regions, element: Element): void {
  const loop = attributeOf(element, 'v-for')?.value;
  const [names, items] = loop ? regions.match(loop, LOOP) : [];
  bindPatterns(regions, names, member(expression(regions, items), ELEMENT));
  useTag(regions, element);
  for (const attribute of element.attributes) readAttribute(regions, attribute);
  const slot = element.attributes.find(({ name }) => /^(?:#|v-slot|slot-scope$)/.test(name));
  bindPatterns(regions, slot?.value);
  readMarkup(regions, element.children);
}

/** Reads a script, and returns the objects whose members the template can name. */
function readScript(regions: Regions, span: Span, language: Language): Draft[] {
  const { file } = regions;
  const program = parseScript(regions, span, language);
  return program.children.map((statement) => {
    const options = statement.type === 'export_statement' && statement.has('default');
    if (options) return readOptions(statement.field('value') ?? statement.field('declaration'), file);
    return void file.visit(statement);
  });
}

export const vue: EmbeddedFormat = {
  name: 'vue',
  files: /\.vue$/i,
  kind: 'component',
  title: componentName,
  language: languageOf,
  read(regions) {
    const { file, source } = regions;
    const blocks = markupIn(regions, { start: 0, end: source.text.length }, dialect);
    const scopes = elementsNamed(blocks, 'script').flatMap((script) => {
      const from = attributeOf(script, 'src')?.value;
      if (from) file.reexport(file.import(regions.text(from), '*', regions.token(from)));
      return script.raw ? readScript(regions, script.raw, languageOf(source.text)) : [];
    });
    file.scoped(() => {
      for (const scope of scopes) file.open(scope);
      if (file.isBound(PROPS)) file.open(file.lookup(PROPS));
      file.bind(IN_TEMPLATE, undefined);
      for (const template of elementsNamed(blocks, 'template')) {
        const language = attributeOf(template, 'lang')?.value;
        // Pug, or another language that is not HTML.
        if (language && regions.text(language) !== 'html') regions.broken(language.start);
        else readMarkup(regions, template.children);
      }
    });
  },
};
