import type { SourceFacts } from '../../model/source.js';
import type { Outcome } from '../gathered.js';
import type { RunnableProject } from '../load-project.js';
import type { ChangeRequest } from '../request.js';
import { findLostKills } from './lost-kills.js';

/** Adds to a measured change what it no longer catches. */
export async function withLostKills(
  { gathered, repeatable }: Outcome,
  request: ChangeRequest,
  runnable: RunnableProject,
  sources: SourceFacts[],
): Promise<Outcome> {
  if (!gathered.run) return { gathered, repeatable };
  const { lostKills, notices, isCutShort } = await findLostKills(request, runnable, sources, gathered.run);
  const leftOut = isCutShort
    ? { mutants: 0, independenceFiles: 0, ...gathered.leftOut, lostKills: true }
    : gathered.leftOut;
  return {
    gathered: { ...gathered, lostKills, leftOut, notices: [...new Set([...gathered.notices, ...notices])] },
    repeatable: repeatable && !isCutShort && notices.length === 0,
  };
}
