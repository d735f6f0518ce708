import { anyOf, fold } from '../words.js';
import { fileNamesIn } from './file-names.js';

export type Column =
  | 'task'
  | 'number'
  | 'description'
  | 'testFile'
  | 'implementation'
  | 'layer'
  | 'safetyNet'
  | 'red'
  | 'green'
  | 'triangulate'
  | 'refactor';

/** The first match names the column, so "Red de seguridad" is the safety net before it can be RED. */
const HEADERS: [Column, RegExp][] = [
  ['safetyNet', anyOf('safety ?nets?|safety|baseline|(?:red|malla) (?:de )?seg(?:uridad)?|linea base')],
  ['red', anyOf('red|roj[oa]|failing test|failed first')],
  ['green', anyOf('green|verde|passing test')],
  ['triangulate', /\btriang|^(?:cases|casos)$/],
  ['refactor', /\brefact/],
  ['layer', anyOf('layers?|capas?|level|nivel|test type|tipo de (?:test|prueba)|^type$|^tipo$')],
  ['implementation', anyOf('non test|impl|implementation|implementacion|source|production|produccion|fuente')],
  [
    'testFile',
    /^(?:\w+ )?(?:test|spec)s? ?(?:files?|paths?|suite)\b|\b(?:archivos?|ficheros?|rutas?)\b.*\b(?:tests?|pruebas?)\b/,
  ],
  ['task', anyOf('tasks?|tareas?|work unit|cycles?|ciclos?|steps?|pasos?|story|historia|item|pieza|slice')],
  [
    'description',
    anyOf(
      'behaviou?rs?|comportamiento|description|descripcion|scenarios?|escenarios?|feature|requirement|requisito|name|nombre',
    ),
  ],
  ['testFile', /^(?:tests?|specs?|files?|pruebas?|archivos?|ficheros?)(?: s)?$/],
  ['number', /^(?:#|n|no|num|id)$/],
];

function namesOf(cell: string): Column[] {
  const words = fold(cell.slice(0, 80))
    .replace(/[^a-z0-9#]+/g, ' ')
    .trim();
  const name = HEADERS.find(([, pattern]) => pattern.test(words))?.[0];
  // One column may hold two phases: "RED → GREEN".
  if (name === 'red' && /^(?:red|rojo) (?:\w{1,3} )?(?:green|verde)\b/.test(words)) return ['red', 'green'];
  if (name === 'red' && /^(?:green|verde)\b/.test(words)) return ['green'];
  return name ? [name] : [];
}

/** The place of each column that a header has. */
export function findColumns(header: string[]): Partial<Record<Column, number>> {
  const columns: Partial<Record<Column, number>> = {};
  for (const [index, cell] of header.entries()) for (const name of namesOf(cell)) columns[name] ??= index;
  const firstIsFree = !Object.values(columns).includes(0);
  const task = columns.task ?? columns.number ?? columns.description ?? (firstIsFree ? 0 : undefined);
  return task === undefined ? columns : { ...columns, task };
}

/** A header may give an example of a file name, but only after its own words. */
const startsWithFile = (cell: string): boolean => fileNamesIn(cell.split(/\s/, 1)[0]!).length > 0;

/** Words alone: a row of evidence may mention red and green too, but it also has marks, numbers or paths. */
export function isEvidenceHeader(cells: string[]): boolean {
  if (cells.some((cell) => /[\d✅✓✔❌]/u.test(cell))) return false;
  const names = new Set(cells.flatMap(namesOf));
  return (
    names.has('red') &&
    names.has('green') &&
    (['task', 'testFile', 'refactor', 'triangulate', 'safetyNet'] as const).some((name) => names.has(name)) &&
    !cells.some(startsWithFile)
  );
}
