import path from 'node:path';
import { z } from 'zod';
import type { Evidence } from '../model/evidence.js';
import { isMissed, type Witness } from '../model/mutant.js';
import { stableHash } from '../model/stable-hash.js';
import { findSecrets, unexplainedWords, type Secrets } from '../project/secrets.js';
import { readUserText, writeAtomically } from '../project/user-files.js';

const FILE = 'witnesses.json';
const VERSION = 1;

const storedSchema = z.object({
  version: z.literal(VERSION),
  /** By mutant id. `sources` has a hash of each file that the witness rests on. */
  witnesses: z.record(
    z.string(),
    z.object({
      call: z.string(),
      original: z.string(),
      mutated: z.string(),
      sources: z.record(z.string(), z.string()),
      /** Found with stand-ins for the values of the environment. */
      screened: z.boolean().optional(),
    }),
  ),
});

type Stored = z.infer<typeof storedSchema>['witnesses'];

export interface SourcedWitness extends Witness {
  /** The file of the mutant and those that the call imports. */
  files: string[];
}

/** A checkout with other line endings is the same source. */
const hashOf = (text = ''): string => stableHash(text.replaceAll('\r\n', '\n'));

/** One that was not screened may hold something made from a secret, or a secret that is no longer set. */
function isFitToShow(
  { call, original, mutated, screened }: Stored[string],
  secrets: Secrets,
  unexplained: (text: string) => string[],
): boolean {
  const text = [call, original, mutated].join('\n');
  if (secrets.redact(text) !== text) return false;
  if (screened || (secrets.files.length === 0 && !/\benv\b/.test(secrets.publicText()))) return true;
  const inputs = call.toLowerCase();
  const isStrange = (word: string): boolean => word.length >= 6 && !/^(throws|undefined|Infinity|\w*Error)$/.test(word);
  return (
    !unexplained(call).some(isStrange) &&
    !unexplained(text).some((word) => isStrange(word) && !inputs.includes(word.toLowerCase()))
  );
}

/** The stored witnesses whose sources are unchanged. They only add detail, so a missing, damaged or newer file gives none. */
function readCurrent(outDir: string, { texts, target }: Pick<Evidence, 'texts' | 'target'>): Stored {
  try {
    const { witnesses } = storedSchema.parse(JSON.parse(readUserText(path.join(outDir, FILE))));
    const isCurrent = ({ sources }: Stored[string]): boolean =>
      Object.entries(sources).every(([file, hash]) => hashOf(texts[file]) === hash);
    const current = Object.entries(witnesses).filter(([, witness]) => isCurrent(witness));
    if (current.length === 0) return {};
    const secrets = findSecrets(path.resolve(target));
    const unexplained = unexplainedWords(secrets);
    return Object.fromEntries(current.filter(([, witness]) => isFitToShow(witness, secrets, unexplained)));
  } catch {
    return {};
  }
}

/** Gives each uncaught mutant the input that `suggest` found for it, if that still applies. */
export function withWitnesses(evidence: Evidence, outDir: string): Evidence {
  const stored = new Map(Object.entries(readCurrent(outDir, evidence)));
  const mutants = evidence.mutants.map((mutant) => {
    const found = isMissed(mutant) ? stored.get(mutant.id) : undefined;
    return found
      ? { ...mutant, witness: { call: found.call, original: found.original, mutated: found.mutated } }
      : mutant;
  });
  return { ...evidence, mutants };
}

/** Adds to the stored witnesses, and drops those whose sources have changed or that hold a secret. */
export function storeWitnesses(
  outDir: string,
  evidence: Pick<Evidence, 'texts' | 'target'>,
  found: Map<string, SourcedWitness>,
): void {
  const witnesses = readCurrent(outDir, evidence);
  for (const [id, { files, ...witness }] of found) {
    const sources = Object.fromEntries(files.map((file) => [file, hashOf(evidence.texts[file])]));
    witnesses[id] = { ...witness, sources, screened: true };
  }
  writeAtomically(path.join(outDir, FILE), `${JSON.stringify({ version: VERSION, witnesses }, null, 2)}\n`);
}
