import type { Glance, Refusal, Silence, Stirring, Target, Walk } from '../../domain/elements/walk.ts';

/** What each platform provides. It knows no privacy rules: ask it only about windows that the gate admits. */
export interface AccessibilityDevice {
  /** Asks the desktop's applications to expose their trees, where they wait to be asked. */
  enable(): Promise<void>;
  glance(window: Target): Promise<Glance | Silence>;
  walk(window: Target, budgetMs: number): Promise<Walk | Refusal>;
  /** The first call begins the listening, and so counts as a change. */
  stirring(pid: number): Promise<Stirring>;
  close(): void;
}
