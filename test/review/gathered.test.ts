import { describe, expect, test } from 'vitest';
import { gatheredByReading, nothingGathered } from '../../src/review/gathered.js';
import { unreadFiles } from '../../src/review/unread-files.js';

describe('nothingGathered', () => {
  test.each([
    [{}, null],
    [{ projects: [] }, null],
    [{ projects: ['cart'] }, { projects: ['cart'] }],
    [{ mutant: 'k3x9' }, { mutant: 'k3x9' }],
    [
      { projects: ['cart'], mutant: 'k3x9' },
      { projects: ['cart'], mutant: 'k3x9' },
    ],
  ])('records how %j narrows the review', (request, only) => {
    expect(nothingGathered({ diff: null, ...request }).only).toStrictEqual(only);
  });
});

describe('gatheredByReading', () => {
  const MENU = `<template>
  <p v-if="isOpen">Open</p>
</template>
<script setup lang="ts" generic="T extends List<string>">
import { hour } from './clock';
const isOpen = hour() >= 9;
</script>`;
  const CART = 'export function total(count) {\n  if (!count) throw new Error("empty");\n';
  const unmeasuredOf = async (components, diff = null) => {
    const project = {
      unmeasured: Object.entries(components).map(([file, text]) => ({ file, why: 'a component', text })),
      sources: ['cart.js'],
      texts: { 'cart.js': CART, 'cart.test.js': CART },
    };
    const syntaxErrors = ['cart.js', 'cart.test.js'].map((file) => ({ file, line: 3, message: "'}' expected." }));
    const syntax = { tooDeep: new Set() };
    return diff
      ? unreadFiles({ project, syntax, syntaxErrors }, diff)
      : (await gatheredByReading({ diff }, { project, syntax, syntaxErrors }, 'static')).unmeasured;
  };

  test('lists each component and each file that does not parse, with the production logic in it', async () => {
    const why = "syntax error on line 3: '}' expected.";
    expect(await unmeasuredOf({ 'Menu.vue': MENU, 'Page.astro': '---\nconst title = load();\n---\n<h1 />' })).toEqual([
      { file: 'Menu.vue', why: 'a component', logic: ['boundary', 'branch', 'branch'] },
      { file: 'Page.astro', why: 'a component', logic: ['function'] },
      { file: 'cart.js', why, logic: expect.arrayContaining(['public-function', 'error']) },
      { file: 'cart.test.js', why, logic: [] },
    ]);
  });

  test.each([
    ['its script', ['>= 9', '>= 8'], ['boundary']],
    ['a condition of its markup', ['"isOpen"', '"!isOpen"'], ['branch', 'branch']],
    ['an import', ['./clock', './time'], []],
  ])('keeps only the changed logic of a component, after an edit of %s', async (_, [now, was], logic) => {
    const diff = {
      files: [{ now: 'Menu.vue', was: 'Menu.vue' }],
      baseOverlay: new Map([['Menu.vue', MENU.replace(now, was)]]),
    };
    expect((await unmeasuredOf({ 'Menu.vue': MENU }, diff)).map((each) => each.logic)).toEqual([logic, [], []]);
  });
});
