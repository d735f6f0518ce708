import { reviewOf } from '../engine/review-of.js';
import { frameworkContract } from './contract.js';

frameworkContract({
  review: (dir, home) => reviewOf(dir, ['--depth', 'full', '--no-cache', '--workers', '2'], { env: { HOME: home } }),
  hasProjects: true,
});
