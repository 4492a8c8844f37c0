import { backlogAdd, backlogList, backlogShow, backlogUpdate } from './backlog';
import { canComplete, explain, freshnessAudit, status, verify } from './freshness';
import { findEvidence, reap, triage } from './history';
import { contextPack, syncCheckpoint, syncEnd, syncStart } from './sessions';
import { affected, checkStale, hashSources, stalenessGate } from './sources';

/** In the order of the help. */
export const operations = {
  status,
  freshnessAudit,
  explain,
  verify,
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
