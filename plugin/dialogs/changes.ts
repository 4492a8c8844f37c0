import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { Dialog } from './dialog';
export class ChangesDialog extends Dialog {
  constructor(guard: Guard, _p: string, _a: Action) {
    super(guard, '');
  }
  protected draw(): void {}
}
