// Every figure is a ratio of two runs made side by side. Run it on an idle machine.
// usage: npm run bench -- [stryker|review|change|watch|saves|scale|memory]... [--project NAME]... [--mutants 200] [--runs 3]
// For `stryker` and `review`, a project may also be the path of an installed clone on Vitest or Jest.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { againstStryker } from './speed/against-stryker.mjs';
import { changeCost, memory, reviewCost } from './speed/review-cost.mjs';
import { scale } from './speed/scale.mjs';
import { watchCost, watchMemory } from './speed/watch-cost.mjs';

const PINNED = ['form-core', 'tldraw-store', 'react-calendar', 'sanity-sdk', 'json-match'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    project: { type: 'string', multiple: true, default: PINNED },
    mutants: { type: 'string', default: '200' },
    runs: { type: 'string', default: '3' },
  },
});

const [mutants, runs] = [Number(values.mutants), Number(values.runs)];
const PARTS = {
  stryker: () => againstStryker(values.project, { mutants, runs }),
  review: () => reviewCost(values.project, runs),
  change: changeCost,
  watch: () => watchCost(values.project),
  saves: watchMemory,
  scale,
  memory,
};

const unknown = positionals.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`No benchmark "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part]();
