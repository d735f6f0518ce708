import { expect, it } from 'vitest';
import { byText, isInside, omitted } from '../../src/project/paths.js';

it.for([
  ['Zone.js', 'fare.js', -1],
  ['fare.js', 'Zone.js', 1],
  ['fare.js', 'fare.js', 0],
])('in every locale, %s against %s is %i', ([first, second, order]) => {
  expect(byText(first, second)).toBe(order);
});

it.for([
  ['/city/tram', true],
  ['/city/tram/..notes', true],
  ['/city', false],
  ['/city/tramway', false],
])('whether %s is inside /city/tram', ([file, inside]) => {
  expect(isInside('/city/tram', file)).toBe(inside);
});

it("packages and the named folders are omitted, but never the project's own folder", () => {
  const files = ['src/fare.js', 'reports/badge.svg', 'reports.js', 'apps/node_modules/map/index.js'];
  expect(files.filter(omitted('/city/tram', ['/city/tram', '/city/tram/reports']))).toEqual([
    'reports/badge.svg',
    'apps/node_modules/map/index.js',
  ]);
});
