// Prints the review of the current folder, made with this framework at the depth that is given.
import { createReviewer } from '../../../dist/src/review/reviewer.js';
import { framework } from './framework.js';

const reviewer = createReviewer({ framework });
console.log(JSON.stringify(await reviewer.review({ depth: process.argv[2], cache: false }).finally(reviewer.close)));
