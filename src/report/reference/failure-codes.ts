export const DOMAINS: Record<string, string> = {
  STR: 'Structural: how the suite is put together',
  SEM: 'Semantic: what the tests mean and cover',
  PRA: 'Pragmatic: how the tests hold up in use',
  EPI: 'Epistemic: what the tests really prove',
};

export const MODES: Record<string, string> = {
  'STR-OMI': 'Omission: something that must be there is not',
  'STR-EXC': 'Excess: something is there that need not be',
  'STR-MAL': 'Malformation: it is built the wrong way',
  'STR-INC': 'Inconsistency: its parts do not fit each other',
  'SEM-INC': 'Inconsistency: it says two things that cannot both hold',
  'SEM-COM': 'Incompleteness: only some of the cases are dealt with',
  'SEM-AMB': 'Ambiguity: a reader cannot tell what is meant',
  'SEM-COH': 'Incoherence: one part does not follow from another',
  'PRA-ALI': 'Misalignment: it does something other than what was asked for',
  'PRA-MAT': 'Mismatch: it breaks an interface or a contract',
  'PRA-EFF': 'Inefficiency: it costs more time or upkeep than it must',
  'PRA-FRA': 'Fragility: it breaks for reasons other than a bug',
  'EPI-OVR': 'Overclaiming: it promises more than it shows',
  'EPI-UND': 'Underclaiming: it shows more than it promises',
  'EPI-GRN': 'Granularity: it looks too closely, or not closely enough',
  'EPI-FAL': 'Fallacy: it passes for a reason that proves nothing',
};

export const SEVERITIES: Record<string, string> = {
  C: 'Critical: priority `critical`, which blocks approval',
  H: 'High: priority `critical`, which blocks approval',
  M: 'Medium: priority `suggested`',
  L: 'Low: priority `backlog`',
  I: 'Info: priority `backlog`',
};

export const SEVERITY_NOTE =
  'Severity follows impact: unless `--strict` is set, a `/C` or `/H` finding that is not shown to matter is reported at `/M`.';
