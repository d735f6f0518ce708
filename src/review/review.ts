import type { Review } from '../model/review.js';
import { decide } from '../rubric/decide.js';
import { gatherEvidence } from './gather.js';
import { warnOfUnknownOptions, type ReviewOptions } from './options.js';

/** Reviews a project's test suite. The result is what `report.json` holds; no report is written. */
export async function review(options: ReviewOptions = {}): Promise<Review> {
  warnOfUnknownOptions(options);
  return decide(await gatherEvidence(options));
}
