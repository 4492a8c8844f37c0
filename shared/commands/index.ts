import { acknowledge } from './acknowledge';
import { affected } from './affected';
import { backlogAdd, backlogList, backlogShow, backlogUpdate } from './backlog';
import { canComplete } from './can-complete';
import { checkStale } from './check-stale';
import { contextPack } from './context-pack';
import { explain } from './explain';
import { findEvidence } from './find-evidence';
import { freshnessAudit } from './freshness-audit';
import { hashSources } from './hash-sources';
import { init } from './init';
import { reap } from './reap';
import { stalenessGate } from './staleness-gate';
import { status } from './status';
import { syncCheckpoint, syncEnd, syncStart } from './sync';
import { triage } from './triage';
import { verify } from './verify';
import { check } from './check';
import { review } from './review';
import { repair } from './repair';

/** In the order of the help. */
export const operations = {
  check,
  review,
  init,
  repair,
  status,
  freshnessAudit,
  explain,
  verify,
  acknowledge,
  canComplete,
  findEvidence,
  triage,
  reap,
  backlogAdd,
  backlogUpdate,
  backlogList,
  backlogShow,
  syncStart,
  syncCheckpoint,
  syncEnd,
  contextPack,
  affected,
  checkStale,
  hashSources,
  stalenessGate,
};

export type Operations = typeof operations;
