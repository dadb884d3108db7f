import { APPLICATION } from '../../../worker/core/address-facts';
import { builtin } from '../drafts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import { type Framework, SCRIPTS } from './framework';
import { type CallParts, callOf, entriesOf, itemsOf } from './reading/calls';
import { addRoute, claim, mount } from './reading/routes';
import { type DraftText, textOf } from './reading/texts';

const NEST = builtin(`${APPLICATION} nest`);
const METHOD = /^(Get|Post|Put|Patch|Delete|Head|Options|All|Sse)$/;

function callsIn(decorators: SyntaxNode[]): CallParts[] {
  return decorators.flatMap(({ first }) => callOf(first) ?? []);
}

function pathsOf({ args: [first] }: CallParts, file: Extraction): DraftText[] {
  const paths = itemsOf(first?.type === 'object' ? entriesOf(first).get('path') : first);
  return paths.length > 0 ? paths.map((path) => textOf(path, file)) : [[]];
}

export const nest: Framework = {
  name: 'nest',
  languages: SCRIPTS,
  sign: /@Controller\(|setGlobalPrefix|enableVersioning/,
  hooks: {
    decorator: claim,
    class_declaration(node, file, read) {
      read();
      const outer = node.parent?.type === 'export_statement' ? node.parent.fields('decorator') : [];
      const controller = callsIn([...outer, ...node.fields('decorator')]).find(
        ({ name }) => name === 'Controller',
      );
      if (!controller) return;
      let decorators: SyntaxNode[] = [];
      for (const part of node.field('body')?.children ?? []) {
        decorators.push(...(part.type === 'decorator' ? [part] : part.fields('decorator')));
        if (part.type === 'decorator') continue;
        for (const call of callsIn(decorators).filter(({ name }) => METHOD.test(name))) {
          const methods = call.name === 'All' ? undefined : [call.name.replace('Sse', 'Get')];
          const paths = pathsOf(controller, file).flatMap((prefix) =>
            pathsOf(call, file).map((path) => [...prefix, '/', ...path]),
          );
          for (const path of paths)
            addRoute(file.definitionAt(part.field('name')), { methods, path, router: NEST }, call.node, file);
        }
        decorators = [];
      }
    },
    call_expression(node, file) {
      const call = callOf(node);
      if (call?.name === 'setGlobalPrefix') mount(NEST, textOf(call.args[0], file), undefined, file);
      const version =
        call?.name === 'enableVersioning' &&
        /\.URI\b/.test(node.text) &&
        entriesOf(call.args[0]).get('defaultVersion');
      if (version) mount(NEST, ['v', ...textOf(version, file)], undefined, file);
    },
  },
};
