import { describe, expect, it } from 'vitest';
import { renderReview, review, UserError } from '../../src/index.js';
import { PRICE, PRICE_TESTS, REFUSAL_TEST } from '../change/shop.js';
import { makeProject, scratchFolder } from '../support/project.js';

const shop = () => makeProject({ 'src/price.js': PRICE, 'test/price.test.js': PRICE_TESTS.replace(REFUSAL_TEST, '') });
const QUICK = { depth: 'quick', workers: 1, cache: false };

describe('the library', () => {
  it('reviews a project, reports its progress and renders the survivor with its code', async () => {
    const steps = new Set();

    const result = await review({ ...QUICK, dir: shop(), onProgress: ({ step }) => steps.add(step) });

    expect([...steps]).toEqual(expect.arrayContaining(['prepare', 'run', 'mutants']));
    expect(renderReview(result, 'text')).toContain("- if (age < 0) throw new RangeError('An age cannot be negative');");
  });

  it('rejects with the reason of an aborted signal', async () => {
    const controller = new AbortController();
    const reason = new Error('Enough');

    const reviewing = review({
      ...QUICK,
      dir: shop(),
      signal: controller.signal,
      onProgress: ({ step }) => step === 'run' && controller.abort(reason),
    });

    await expect(reviewing).rejects.toBe(reason);
  });

  it('rejects bad input with a UserError', async () => {
    await expect(review({ dir: scratchFolder() })).rejects.toBeInstanceOf(UserError);
  });
});
