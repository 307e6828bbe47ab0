import type { Feature } from './feature.ts';
import { INTERFACE_FEATURES } from './interfaces.ts';
import { LOOP_FEATURES } from './loop.ts';
import { PAYLOAD_FEATURES } from './payloads.ts';
import { SESSION_FEATURES } from './sessions.ts';

export const FEATURES: Feature[] = [...SESSION_FEATURES, ...LOOP_FEATURES, ...PAYLOAD_FEATURES, ...INTERFACE_FEATURES];
