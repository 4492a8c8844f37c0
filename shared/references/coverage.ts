/** How many blocks of some texts are in each state of review. The keys are those of the JSON. */
export interface Coverage {
  readonly blocks: number;
  readonly holds: number;
  readonly false: number;
  readonly no_claim: number;
  readonly cannot_tell: number;
  readonly reopened: number;
  readonly unreviewed: number;
}
