import { FRAMEWORKS } from '../../frameworks/conventions.js';
import { anyOf, wordSet } from '../words.js';

/** The words that plan steps are read by, in English and Spanish, folded. */

export type VerbKind = 'author' | 'run' | 'confirm' | 'test' | 'build' | 'tidy' | 'either' | 'chore';

const ENGLISH: Record<VerbKind, string> = {
  // Writes a test when its object is one, and code otherwise.
  author: `write add create author draft extend update introduce define implement build code develop adjust modify change rewrite
    expand include put prepare craft scaffold generate port append amend edit make`,
  run: 'run rerun execute reexecute launch repeat trigger',
  confirm: 'confirm verify check ensure see watch observe expect assert validate prove show demonstrate witness note',
  test: 'test retest cover reproduce pin specify',
  build: `fix correct configure wire connect hook apply render store save persist return handle subscribe clamp call invoke migrate
    deploy provision install enable disable remove delete drop replace set expose register emit send publish integrate patch
    compute calculate parse map bind mount inject seed alter insert throw reject display hide sort filter cache use pass turn
    get solve resolve support allow limit restrict route redirect style load fetch query convert upgrade switch finish complete`,
  tidy: 'refactor tidy clean cleanup rename extract simplify reformat polish deduplicate restructure reorganize reorganise inline move',
  // Housekeeping when its object belongs to the work ("open a pull request"), and code otherwise ("open the gate").
  either: `list record open merge tag notify share report mark close request collect find locate push pull clone format capture attach
    stop skip pick compare measure ship release submit leave keep announce`,
  chore: `read review study research investigate explore examine inspect look understand learn discuss ask agree decide plan sketch design
    outline identify document describe explain commit tell hand skim consult analyze analyse gather clarify think consider browse meet
    talk brainstorm checkout branch lint typecheck screenshot demo wait estimate choose summarize summarise start begin familiarize
    familiarise interview audit stage`,
};

/** Infinitives; the imperative and the "we" form are derived. */
const SPANISH: Record<VerbKind, string> = {
  author:
    'escribir anadir agregar crear redactar ampliar extender actualizar definir implementar construir desarrollar ajustar modificar cambiar hacer',
  run: 'ejecutar correr lanzar reejecutar repetir relanzar',
  confirm: 'confirmar verificar comprobar asegurar ver observar esperar validar constatar',
  test: 'probar testear cubrir reproducir',
  build: `corregir arreglar configurar conectar aplicar renderizar guardar devolver manejar llamar migrar desplegar instalar habilitar
    eliminar borrar quitar reemplazar exponer enviar publicar integrar calcular mostrar programar codificar`,
  tidy: 'refactorizar limpiar renombrar extraer simplificar ordenar',
  either: 'listar abrir avisar marcar cerrar registrar',
  chore: `leer revisar estudiar investigar explorar examinar entender discutir preguntar acordar decidir planificar disenar
    identificar anotar documentar describir commitear subir consultar analizar empezar comenzar`,
};

const IRREGULAR: Record<string, string> = {
  wrote: 'write',
  written: 'write',
  ran: 'run',
  built: 'build',
  made: 'make',
  haz: 'hacer',
  haga: 'hacer',
  comprueba: 'comprobar',
  compruebe: 'comprobar',
  verifique: 'verificar',
  corrige: 'corregir',
  construye: 'construir',
  extiende: 'extender',
  repite: 'repetir',
  muestra: 'mostrar',
  despliega: 'desplegar',
  devuelve: 'devolver',
  agregue: 'agregar',
  empieza: 'empezar',
  comienza: 'comenzar',
  asegurate: 'asegurar',
  asegurarse: 'asegurar',
};

function englishForms(verb: string): string[] {
  const stems = [verb.replace(/e$/, ''), verb + verb.slice(-1)];
  return [
    verb,
    `${verb}s`,
    `${verb}es`,
    verb.replace(/y$/, 'ies'),
    verb.replace(/y$/, 'ied'),
    ...stems.flatMap((stem) => [`${stem}ing`, `${stem}ed`]),
  ];
}

function spanishForms(verb: string): string[] {
  const stem = verb.slice(0, -2);
  const forms = [
    verb,
    `${stem}a`,
    `${stem}e`,
    `${verb.slice(0, -1)}mos`,
    verb.endsWith('ar') ? `${stem}ando` : `${stem}iendo`,
  ];
  return forms.flatMap((form) => ['', 'lo', 'la', 'los', 'las'].map((pronoun) => form + pronoun));
}

export interface Verb {
  kind: VerbKind;
  base: string;
}

function conjugate(): Map<string, Verb> {
  const verbs = new Map<string, Verb>();
  for (const [table, formsOf] of [
    [SPANISH, spanishForms],
    [ENGLISH, englishForms],
  ] as const) {
    for (const [kind, bases] of Object.entries(table) as [VerbKind, string][]) {
      for (const base of wordSet(bases)) for (const form of formsOf(base)) verbs.set(form, { kind, base });
    }
  }
  for (const [form, base] of Object.entries(IRREGULAR)) verbs.set(form, verbs.get(base)!);
  verbs.delete('tests');
  return verbs;
}

export const VERBS = conjugate();

export const FILLERS =
  wordSet(`first firstly then next now finally lastly also again just please immediately afterwards and but so we i you
  will should must shall to let's lets only quickly manually after once when primero luego despues ahora finalmente tambien entonces y e se
  vuelve volver a de tras por ultimo`);

export const DETERMINERS = wordSet(
  'the a an it its them this that these those all any each every our el la los las un una su sus',
);

export const TEST_NOUNS = wordSet(
  'test tests testcase testcases spec specs suite suites assertion assertions prueba pruebas testfile',
);

/** After one of these, a test is no longer the verb's object: "add the guard to make the test pass". */
export const PREPOSITIONS =
  wordSet(`to for that which so in into on of with without from by until behind under where when because as at
  against para que en con sin del al por hasta`);

/** "Test" before one of these is an adjective: a test database is no test. */
export const TEST_COMPOUNDS =
  wordSet(`data database db fixture fixtures helper helpers double doubles environment env harness runner config
  configuration setup server user users account accounts mode flag endpoint route page button id ids plan plans strategy report reports
  results result utility utilities utils container containers framework infrastructure hook hooks script scripts card drive centre center
  score scores email message bed tube pipeline job bucket cluster key keys widget form screen table component service`);

export const NOT_CODE = anyOf(
  'docs?|documentation|readme|changelog|handbook|wiki|guide|manual|runbook|ticket|notes?|adr|brief|summary|diagram|checklist|screenshots?',
  'pr|branch|commit|proposal|requirements|spec|specification|documentacion|guia|notas|rama',
);

export const PROCESS_WORDS = anyOf(
  'pull request|scenarios?|tasks?|done|issues?|reviews?|reviewers?|team|changes?|work|code|repo|repository|main|upstream|origin|it|tests?|edge cases',
  'results?|output|evidence|proof|coverage|questions?|decisions?|findings|rules|existing|tarea|cambios|rama|equipo',
);

/** Things that serve the tests and are neither a test nor production code. */
export const TEST_SUPPORT = anyOf(
  '(?:tests?|specs?|fixtures?|mocks?|stubs?|fakes?|de pruebas?)$',
  'test (?:data|database|db|helpers?|doubles?|environment|harness|runner|config\\w*|setup|users?|files?|cases?|plan|util\\w+|containers?|suite)',
);

export const TEST_COMMAND = anyOf(
  ...FRAMEWORKS.flatMap(({ binaries }) => binaries.slice(0, 1)),
  'node --test|pytest|playwright|cypress|rspec|phpunit',
);
