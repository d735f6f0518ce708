import { z } from 'zod';
import { documented } from '../model/documented.js';
import { REVIEW_OPTIONS, SWITCH } from '../review/options.js';

// Each description completes the sentence "Give …".
const { dir, config, workers, onProgress, signal, depth, since } = REVIEW_OPTIONS.shape;
const slug = z.string().optional().describe("a short name, such as 'late-fees'");

const TDD_OPTIONS = documented({
  /** The project's folder. Defaults to the current one. */
  dir,
  /** Path of the test-architect config file. */
  config,
  workers,
  onProgress,
  signal,
});

export const START_OPTIONS = documented({
  ...TDD_OPTIONS.shape,
  behavior: z.string().describe('the one behaviour, in a sentence'),
  /** Paths from the project's folder. Neither file has to exist yet. */
  impl: z.string().describe('the path of the production file'),
  test: z.string().describe('the path of the test file'),
  /** Defaults to the slug that was used last, and at first to the name of the implementation file. */
  slug,
  /** When the behaviour counts as done, in the user's words. */
  done: z.string().optional().describe('a sentence that says when the behaviour is done'),
  /** Give up the open cycle instead of refusing. */
  restart: SWITCH,
});

export const PHASE_OPTIONS = documented({
  ...TDD_OPTIONS.shape,
  /** Defaults to the slug that was used last. */
  slug,
  /** For REFACTOR: what was cleaned up, in the user's words. */
  summary: z.string().optional().describe('a sentence that says what was cleaned up'),
});

export const REPORT_OPTIONS = documented({
  ...TDD_OPTIONS.shape,
  /** Defaults to the slug that was used last. */
  slug,
  /** Of the review that gives the score. */
  depth,
});

export const AUDIT_OPTIONS = documented({
  ...TDD_OPTIONS.shape,
  /** A Markdown file with the table. By default `.sdd/<slug>/tdd-evidence.md`. */
  evidence: z.string().optional().describe('the path of a Markdown file'),
  /** Needed only when several slugs have evidence. */
  slug,
  /** Markdown, Gherkin or a plan, which names the scenarios. */
  spec: z.string().optional().describe('the path of the file that names the scenarios'),
  /** The git ref that the change started from. Its new tests are also run on that ref's sources. */
  since,
});

export type TddOptions = z.infer<typeof TDD_OPTIONS>;
export type StartOptions = z.infer<typeof START_OPTIONS>;
export type PhaseOptions = z.infer<typeof PHASE_OPTIONS>;
export type ReportOptions = z.infer<typeof REPORT_OPTIONS>;
export type AuditOptions = z.infer<typeof AUDIT_OPTIONS>;
