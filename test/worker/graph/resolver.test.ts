import { expect, test } from 'vitest';
import { indexed } from '../../support/indexed';

test('a call through a typed field goes to that type, not to the caller itself', async () => {
  const project = await indexed(`
    --- oven.ts
    export class Oven { start() {} }
    --- kitchen.ts
    import { Oven } from './oven'
    class Kitchen { constructor(private oven: Oven) {} start() { this.oven.start() } }
  `);
  expect(project.callees('Kitchen.start')).toEqual(['oven.ts Oven.start']);
});

test('callers are found through an alias, and a parameter of the same name is not one', async () => {
  const project = await indexed(`
    --- bake.js
    export default function bake() {}
    --- menu.tsx
    import cook from './bake.js'
    export const dinner = () => cook()
    export const lunch = (cook) => cook()
  `);
  expect(project.callers('bake')).toEqual(['menu.tsx:2']);
});

test('a Python method is found through a package and a base class', async () => {
  const project = await indexed(`
    --- src/pantry/__init__.py
    from .jar import Jar
    --- src/pantry/jar.py
    class Container:
        def open(self): pass
    class Jar(Container): pass
    --- cook.py
    import pantry
    def cook():
        jar = pantry.Jar()
        jar.open()
  `);
  expect(project.callees('cook')).toEqual(['src/pantry/jar.py Jar', 'src/pantry/jar.py Container.open']);
});
