import { decide } from '../../src/rubric/decide.js';
import { evidenceOf } from './evidence.js';

export const reviewOf = (project) => decide(evidenceOf(project));

export const criteriaOf = (review) => review.categories.flatMap((category) => category.findings);
export const criterion = (review, id) => criteriaOf(review).find((each) => each.id === id);
export const issuesOf = (review, rule?) =>
  criteriaOf(review)
    .flatMap((each) => each.issues)
    .filter((issue) => !rule || issue.rule === rule);
export const codesOf = (review, rule) => issuesOf(review, rule).map((issue) => issue.failure_code);
export const descriptionsOf = (review, rule?) => issuesOf(review, rule).map((issue) => issue.description);
export const triggered = (review) => review.auto_fail.filter((each) => each.triggered).map((each) => each.id);
