import type { Evidence } from '../model/evidence.js';
import { stableHash } from '../model/stable-hash.js';
import { takeFingerprints } from './cache/fingerprints.js';
import { openCache } from './cache/open-cache.js';
import { gatheredByReading, nothingGathered, type Gathered } from './gathered.js';
import type { ReviewOptions } from './options.js';
import { headOf, resolveRequest, type Request } from './request.js';
import { withWitnesses } from './witnesses.js';

/** Everything that a review is decided from. Heavy modules load only on the paths that need them. */
export async function gatherEvidence(options: ReviewOptions): Promise<Evidence> {
  const request = await resolveRequest(options);
  request.signal?.throwIfAborted();
  const head = await headOf(request);
  if (request.diff?.docsOnly) return { ...nothingGathered(request), ...head };
  if (request.static) return { ...(await gatherByReading(request)), ...head };
  return withWitnesses({ ...(await gatherOrRecall(request)), ...head }, request.out);
}

async function gatherByReading(request: Request): Promise<Gathered> {
  const { readProject } = await import('./load-project.js');
  return gatheredByReading(request, await readProject(request, null), 'static');
}

async function gatherOrRecall(request: Request): Promise<Gathered> {
  const { root, config, omit, depth, seed, diff, projects, shard, stockRunner } = request;
  const { refuseOtherRunners } = await import('./suite-failure.js');
  refuseOtherRunners(root);
  // Whoever asks for one mutant wants to see it run.
  const cache = request.cache === false || request.mutant !== undefined ? null : openCache(root);
  const fingerprints = cache && takeFingerprints(root, config, omit);
  const key = stableHash(
    fingerprints?.everything ?? '',
    JSON.stringify([depth, seed, diff?.ref, diff?.base, projects, shard, stockRunner]),
  );
  const known = cache?.review(key);
  if (known) return known;

  const { gatherByRunning } = await import('./gather-by-running.js');
  const { gathered, repeatable } = await gatherByRunning(
    request,
    cache && fingerprints && { journal: cache.journal(), fingerprints },
  );
  // A file may have been edited while the review ran.
  if (repeatable && cache && takeFingerprints(root, config, omit).everything === fingerprints?.everything)
    cache.keepReview(key, gathered);
  return { ...gathered, notices: [...gathered.notices, ...(cache?.close() ?? [])] };
}
