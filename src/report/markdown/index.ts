import type { ReviewWithTexts } from '../../model/review.js';
import { scopeFact } from '../facts.js';
import { hunkNotes } from '../hunks.js';
import { shortCommit } from '../wording.js';
import { issuesSection, reasoningSection } from './issues.js';
import { mutationSection } from './mutations.js';
import {
  autoFailSection,
  decisionSection,
  improvementsSection,
  decisionLine,
  filesSection,
  notesSection,
  packagesSection,
  scoresSection,
  summarySection,
} from './overview.js';
import { fitted, blocks, bullets, createPage, type Page } from './page.js';

type Section = (page: Page) => string;

const WHOLE_REPORT: Section[] = [
  filesSection,
  summarySection,
  scoresSection,
  packagesSection,
  reasoningSection,
  issuesSection,
  mutationSection,
  autoFailSection,
  decisionSection,
  improvementsSection,
  notesSection,
];

function sectionsFor({ review: { scope } }: Page): Section[] {
  if (scope.mutant) return [mutationSection, notesSection];
  if (scope.mode === 'nothing') return [decisionSection, notesSection];
  if (scope.mode === 'shard') return [summarySection, mutationSection, decisionSection, notesSection];
  return WHOLE_REPORT;
}

function hunkBlocks({ review, detail, place, prose }: Page): string[] {
  if (!review.change?.summary) return [];
  const notes = hunkNotes(review);
  const hidden = notes.length - detail.survivors;
  const rows = notes.slice(0, detail.survivors).map((hunk) => `${place(hunk)}: ${prose(hunk.text)}`);
  return [`**${review.change.summary}**`, bullets([...rows, hidden > 0 && `${hidden} more in report.json`])];
}

function opening(page: Page): string {
  const { review, detail, prose, text } = page;
  const hidden = review.alerts.length - detail.notes;
  return blocks(
    `# Test Architect Review: ${decisionLine(page)}`,
    ...review.alerts.slice(0, detail.notes).map((alert) => `> ⚠️ ${prose(alert)}`),
    hidden > 0 && `> ⚠️ ${hidden} more in report.json`,
    ...hunkBlocks(page),
    `Scope: ${text(scopeFact(review))}${review.scope.commit ? `, commit ${text(shortCommit(review.scope.commit))}` : ''}.`,
  );
}

/** `report.md`, short enough to be one pull-request comment however large the review. */
export function renderMarkdown(reviewed: ReviewWithTexts): string {
  return fitted((detail) => {
    const page = createPage(reviewed, detail);
    return `${blocks(opening(page), ...sectionsFor(page).map((write) => write(page)))}\n`;
  });
}
