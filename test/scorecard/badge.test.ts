import { describe, expect, it } from 'vitest';
import { renderBadgeJson, renderBadgeSvg } from '../../src/report/badge.js';
import { sampleReview } from './sample.js';

describe.each([
  ['an approved suite', { result: { score: 84, decision: 'APPROVED' } }, '84/100 approved', 'green'],
  ['a blocked suite with a high score', { result: { score: 91, decision: 'IMPROVE' } }, '91/100 improve', 'red'],
  ['a score of zero', { result: { score: 0 } }, '0/100 improve', 'red'],
  [
    'a static review',
    { result: { score: null, decision: null }, scope: { mode: 'static' } },
    'not scored',
    'lightgrey',
  ],
  [
    'an empty change',
    { result: { score: null, decision: 'APPROVED' }, scope: { mode: 'nothing' } },
    'nothing to review',
    'lightgrey',
  ],
])('the badge of %s', (_, fields, message, color) => {
  it('is a shields endpoint', () => {
    expect(JSON.parse(renderBadgeJson(sampleReview(fields)))).toEqual({
      schemaVersion: 1,
      label: 'test quality',
      message,
      color,
    });
  });

  it('says the same in its picture and to a screen reader', () => {
    const texts = [...renderBadgeSvg(sampleReview(fields)).matchAll(/<(?:title|text)\b[^>]*>([^<]*)/g)].map(
      ([, text]) => text,
    );
    expect(texts).toEqual([`test quality: ${message}`, 'test quality', message]);
  });
});
