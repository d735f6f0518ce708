export interface ProgressEvent {
  step:
    | 'prepare'
    | 'run'
    | 'order'
    | 'independence'
    | 'own-command'
    | 'coverage'
    | 'hunks'
    | 'differences'
    | 'mutants'
    | 'confirm'
    | 'lost-kills'
    | 'suggest';
  done: number;
  total: number;
}

export type OnProgress = (event: ProgressEvent) => void;
