import { HOLE } from '../../../worker/core/address-facts';
import { NONE } from '../../../worker/core/facts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { type CallParts, callOf, itemsOf } from './reading/calls';
import { addRoute, methodsIn } from './reading/routes';
import { type DraftText, textOf } from './reading/texts';

const MAPPING = /^(Get|Post|Put|Patch|Delete|Request)Mapping$/;

function annotationsOf(node: SyntaxNode | undefined): CallParts[] {
  // Kotlin wraps an annotation that has arguments in a call of its constructor.
  return (node?.child('modifiers')?.children ?? []).flatMap(
    (each) => callOf(each.child('constructor_invocation') ?? each) ?? [],
  );
}

function pathsOf(mapping: CallParts | undefined, file: Extraction): DraftText[] {
  const written = mapping?.keywords.get('value') ?? mapping?.keywords.get('path');
  const paths = (written ? [written] : (mapping?.args ?? []))
    .flatMap(itemsOf)
    .map((path) => textOf(path, file));
  return paths.length > 0 ? paths : [[]];
}

export const spring: Framework = {
  name: 'spring',
  languages: ['java', 'kotlin'],
  sign: /@(?:Get|Post|Put|Patch|Delete|Request)Mapping/,
  hooks: {
    'method_declaration function_declaration'(node, file, read) {
      read();
      const mapping = annotationsOf(node).find(({ name }) => MAPPING.test(name));
      if (!mapping) return;
      const declared = file.definitionAt(node.field('name') ?? node.child('simple_identifier'));
      const ofType = annotationsOf(node.parent?.parent);
      const verb = mapping.name.replace('Mapping', '');
      const methods = verb === 'Request' ? methodsIn(mapping.keywords.get('method')) : [verb];
      const prefixes = pathsOf(
        ofType.find(({ name }) => name === 'RequestMapping'),
        file,
      );
      // The methods of a Feign client make the requests that they describe.
      const isClient = ofType.some(({ name }) => name === 'FeignClient');
      for (const path of prefixes.flatMap((prefix) =>
        pathsOf(mapping, file).map((own) => [...prefix, '/', ...own]),
      )) {
        if (!isClient) addRoute(declared, { methods, path }, mapping.node, file);
        else
          file.addresses.uses.push({
            kind: 'route',
            name: [HOLE, ...path],
            line: mapping.node.line,
            owner: declared?.index ?? NONE,
            method: methods?.[0]?.toUpperCase() ?? 'GET',
          });
      }
    },
  },
};
