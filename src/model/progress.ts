export interface ProgressEvent {
  step: 'prepare' | 'run' | 'independence' | 'coverage' | 'mutants' | 'confirm' | 'lost-kills' | 'suggest';
  done: number;
  total: number;
}

export type OnProgress = (event: ProgressEvent) => void;
