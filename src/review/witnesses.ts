import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Evidence } from '../model/evidence.js';
import type { Witness } from '../model/mutant.js';
import { stableHash } from '../model/stable-hash.js';
import { writeAtomically } from '../project/write-atomically.js';

const FILE = 'witnesses.json';
const VERSION = 1;

const storedSchema = z.object({
  version: z.literal(VERSION),
  /** By mutant id. `sources` has a hash of each file that the witness rests on. */
  witnesses: z.record(
    z.string(),
    z.object({ call: z.string(), original: z.string(), mutated: z.string(), sources: z.record(z.string(), z.string()) }),
  ),
});

type Stored = z.infer<typeof storedSchema>['witnesses'];

export interface SourcedWitness extends Witness {
  /** The file of the mutant and those that the call imports. */
  files: string[];
}

/** A checkout with other line endings is the same source. */
const hashOf = (text = ''): string => stableHash(text.replaceAll('\r\n', '\n'));

/** The stored witnesses whose sources are unchanged. They only add detail, so a missing, damaged or newer file gives none. */
function readCurrent(outDir: string, texts: Evidence['texts']): Stored {
  try {
    const { witnesses } = storedSchema.parse(JSON.parse(readFileSync(path.join(outDir, FILE), 'utf8').replace(/^\uFEFF/, '')));
    const isCurrent = ({ sources }: Stored[string]): boolean =>
      Object.entries(sources).every(([file, hash]) => hashOf(texts[file]) === hash);
    return Object.fromEntries(Object.entries(witnesses).filter(([, witness]) => isCurrent(witness)));
  } catch {
    return {};
  }
}

/** Gives each uncaught mutant the input that `suggest` found for it, if that still applies. */
export function withWitnesses(evidence: Evidence, outDir: string): Evidence {
  const stored = new Map(Object.entries(readCurrent(outDir, evidence.texts)));
  const mutants = evidence.mutants.map((mutant) => {
    const found = mutant.status === 'survived' || mutant.status === 'no-coverage' ? stored.get(mutant.id) : undefined;
    return found ? { ...mutant, witness: { call: found.call, original: found.original, mutated: found.mutated } } : mutant;
  });
  return { ...evidence, mutants };
}

/** Adds to the stored witnesses, and drops those whose sources have changed. */
export function storeWitnesses(outDir: string, texts: Evidence['texts'], found: Map<string, SourcedWitness>): void {
  const witnesses = readCurrent(outDir, texts);
  for (const [id, { files, ...witness }] of found) {
    witnesses[id] = { ...witness, sources: Object.fromEntries(files.map((file) => [file, hashOf(texts[file])])) };
  }
  writeAtomically(path.join(outDir, FILE), `${JSON.stringify({ version: VERSION, witnesses }, null, 2)}\n`);
}
