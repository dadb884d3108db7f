import { functionOf, instance, resultOf } from '../drafts';
import { classOfTemplate, readAngularTemplate } from '../embedded/angular';
import { Regions } from '../embedded/regions';
import type { Extraction } from '../extraction';
import type { Declared } from '../findings';
import { loadedBy } from '../languages/typescript/wrappers';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { addAddress, nameOf } from './reading/addresses';
import { draftOf, entriesOf, wordOf } from './reading/calls';
import { decoratorsNamed } from './reading/decorated';
import { isString } from './reading/texts';
import { argumentOf, TYPE_ARGUMENTS, typeArgumentOf } from './reading/type-arguments';

const SIGNAL = /^(?:signal|computed|(?:input|model|viewChild)(?:\.required)?)$/;

function readTemplateOf(component: Declared, options: Map<string, SyntaxNode>, file: Extraction): void {
  const [url, inline] = [options.get('templateUrl'), options.get('template')];
  if (url && isString(url)) {
    file.export(classOfTemplate(wordOf(url)), component.draft);
    file.call(url.first, file.import(wordOf(url).replace(/^(?!\.)/, './'), 'default', url));
  }
  if (inline && isString(inline) && !inline.child('template_substitution')) {
    const span = { start: inline.start + 1, end: inline.end - 1 };
    readAngularTemplate(new Regions(file, inline.source), span, instance(component.draft));
  }
}

/** Angular's side of a template: its component, the selectors and pipes that it uses, and what is injected. */
export const angular: Framework = {
  name: 'angular',
  languages: ['typescript'],
  sign: /["']@angular\//,
  hooks: {
    class_declaration(node, file, read) {
      const [mark] = ['Component', 'Directive', 'Pipe'].flatMap((name) => decoratorsNamed(node, name));
      if (!mark) return;
      read();
      const declared = file.definitionAt(node.field('name'));
      if (!declared) return;
      const options = entriesOf(mark.args[0]);
      if (mark.name === 'Pipe')
        addAddress(
          'filter',
          nameOf(options.get('name'), file),
          file.memberOf(declared, 'transform') ?? declared,
          file,
        );
      // Of `button[appSave]`, only the attribute tells it from other buttons.
      for (const selector of wordOf(options.get('selector')).split(',')) {
        const name = /\[([\w-]+)\]/.exec(selector)?.[1] ?? /^\s*([\w-]+)\s*$/.exec(selector)?.[1];
        if (name) addAddress('tag', [name], declared, file);
      }
      file.owning(declared, () => readTemplateOf(declared, options, file));
    },
    ...TYPE_ARGUMENTS,
    call_expression(node, file, read) {
      const callee = node.field('function');
      if (!callee || callee.end - callee.start > 20) return undefined;
      if (callee.text === 'inject') return instance(draftOf(node.field('arguments')?.first, file));
      if (!SIGNAL.test(callee.text)) return undefined;
      const first = argumentOf(read(), 0);
      return functionOf(typeArgumentOf(node) ?? (callee.text === 'computed' ? resultOf(first) : first));
    },
    pair(node, file) {
      if (/^load(?:Component|Children)$/.test(node.first?.text ?? ''))
        file.mention(node.first, loadedBy(node.last, file));
    },
  },
};
