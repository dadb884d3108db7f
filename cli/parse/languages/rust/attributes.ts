import type { SyntaxNode } from '../../syntax';

const OTHER_SYSTEM =
  /^#\[cfg\((?:all\()?(?:windows|not\((?:any\()?unix|target_os = "(?!linux)|target_arch = "wasm)/;

const attributes = new WeakMap<SyntaxNode, SyntaxNode[]>();

/** The attributes before an item, which the grammar makes its siblings. */
export function attributesOf(item: SyntaxNode): SyntaxNode[] {
  if (!attributes.has(item)) {
    let pending: SyntaxNode[] = [];
    for (const sibling of item.parent?.children ?? []) {
      if (sibling.type === 'attribute_item') pending.push(sibling);
      else {
        attributes.set(sibling, pending);
        pending = [];
      }
    }
  }
  return attributes.get(item) ?? [];
}

/** Where an item's range starts, and whether a build for Linux leaves the item out. */
export function attributed(item: SyntaxNode): { range: SyntaxNode; first?: SyntaxNode; fallback: boolean } {
  const marks = attributesOf(item);
  return { range: item, first: marks[0], fallback: marks.some(({ text }) => OTHER_SYSTEM.test(text)) };
}
