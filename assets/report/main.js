import { startAddress } from './address.js';
import { startCharts } from './chart.js';
import { startEvidence } from './evidence.js';
import { startIssues } from './issues.js';
import { startMutants } from './mutants.js';
import { startRiskTable } from './risk-table.js';
import { startTheme } from './theme.js';
import { startViewer } from './viewer.js';

// A review has only the parts that it has something to say in.
const PARTS = {
  '#theme': startTheme,
  '.evidence': startEvidence,
  '.charts': startCharts,
  '#issues': startIssues,
  '#files': startRiskTable,
  '#mutants:has(form)': startMutants,
  '#viewer-report': startViewer,
};

for (const [selector, start] of Object.entries(PARTS)) {
  const part = document.querySelector(selector);
  if (part) start(part);
}
startAddress();
