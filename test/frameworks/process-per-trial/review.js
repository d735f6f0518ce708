// Prints the review of the current folder, made with this framework.
import { createReviewer } from '../../../dist/src/review/reviewer.js';
import { framework } from './framework.js';

const reviewer = createReviewer({ framework });
console.log(JSON.stringify(await reviewer.review({ depth: 'quick', cache: false }).finally(reviewer.close)));
