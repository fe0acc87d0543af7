import type { AnyActorLogic } from 'xstate';
import type { Governance } from '../../adapters/data-folder/governance.ts';
import type { PrivacyRules } from '../../domain/privacy/gate.ts';
import type { Exchange } from '../../domain/request.ts';
import type { Directory } from '../directory.ts';
import { service } from '../service.ts';

export interface GateProtocol {
  /** Fails while the settings cannot be read, and whoever asked must then keep nothing. */
  rules: Exchange<undefined, PrivacyRules>;
}

/** The privacy gate, for the actors and operations that handle what was captured. */
export function gateActor(_actors: Directory, governance: Governance): AnyActorLogic {
  return service<GateProtocol>(() => ({ rules: () => governance.gate.rules }));
}
