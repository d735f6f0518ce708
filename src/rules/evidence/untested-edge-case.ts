import { example, testOf } from './example.js';
import type { EvidenceRule } from './rule.js';
import { untakenSites } from './untaken-sites.js';

const named = testOf('greets a guest by name', "expect(greet('Ada')).toBe('Hello, Ada');");

export const untestedEdgeCase: EvidenceRule = {
  id: 'untested-edge-case',
  criterion: 'edge_cases_tested',
  family: 'guard',
  title: 'Edge case that no test takes',
  why: 'The code treats a null, empty or default case on its own, and nothing shows that it treats it rightly.',
  example: example('greet', {
    subject: ["export const greet = (name: string | null) => `Hello, ${name ?? 'stranger'}`;"],
    before: named,
    after: [...named, ...testOf('greets a guest without a name', "expect(greet(null)).toBe('Hello, stranger');")],
  }),
  find(seen) {
    return untakenSites(seen, 'edge', this.id);
  },
};
