import * as v from 'valibot';
import type { Guardrail, GuardrailContext, GuardrailVerdict } from '../contracts/guardrail.ts';
import type { Awaitable, JsonValue } from '../base/json.ts';
import { type Message, getText } from '../contracts/messages.ts';
import { alignToCodePoint } from '../base/text.ts';
import { createCallbackSchema, createOptionsSchema, parseOptions } from '../base/parse-options.ts';
import { nonEmptyString } from '../contracts/value-schemas.ts';
import type { Figure } from './figure.ts';
import { findFigures } from './find-figures.ts';
import { type Evidence, findViolations, USER_REF, type Violation } from './find-violations.ts';

/** Evidence that the host supplies. An answer cites it as `[evidence:<ref>]`. */
export interface EvidenceSource {
  ref: string;
  /** Text, or any JSON. */
  content: JsonValue;
}

/** Options of `createClaimGroundingGuardrail`. */
export interface ClaimGroundingOptions {
  /** `flag` logs the verdict and lets the answer stream. Default `block`. */
  onViolation?: 'block' | 'flag';
  /** `rounded` allows half of the last printed unit, so that 1.2M may come from 1203400. Default `exact`. */
  tolerance?: 'exact' | 'rounded';
  /** Evidence beside the request's tool results and the user's input. Default none. */
  evidenceSources?: readonly EvidenceSource[] | ((context: GuardrailContext) => Awaitable<readonly EvidenceSource[]>);
}

const MAX_REPORTED = 10;
const MAX_SPAN_CHARS = 64;
const EXPLANATIONS: Record<Violation['kind'], string> = {
  ungrounded: 'is in no tool result, user input or evidence source',
  wrong_source: 'is not in the source cited for it',
  unknown_source: 'names no source',
};

const sourceList = v.array(
  createOptionsSchema({
    ref: nonEmptyString,
    content: v.custom<JsonValue>((content) => content !== undefined, 'must be text or JSON.'),
  }),
);
const sourceFunction = createCallbackSchema<(context: GuardrailContext) => unknown>();
const groundingOptions = createOptionsSchema({
  onViolation: v.optional(v.picklist(['block', 'flag']), 'block'),
  tolerance: v.optional(v.picklist(['exact', 'rounded']), 'exact'),
  evidenceSources: v.optional(
    v.lazy((given) => (typeof given === 'function' ? sourceFunction : sourceList)),
    [],
  ),
});

/** An output guardrail: each figure of an answer must be in a tool result, the user's input or the host's evidence. */
export function createClaimGroundingGuardrail(options: ClaimGroundingOptions = {}): Guardrail {
  const subject = 'createClaimGroundingGuardrail';
  const { onViolation, tolerance, evidenceSources } = parseOptions(groundingOptions, options, subject);
  const fixed = Array.isArray(evidenceSources) ? evidenceSources.map(readSource) : [];
  // The guardrail runs on every response of a request, so the figures of each message are cached.
  const read = new WeakMap<Message, Figure[]>();

  return {
    name: 'claim-grounding',
    stage: 'output',
    revision: `${onViolation}/${tolerance}`,
    flagOnly: onViolation === 'flag',
    async evaluate(context) {
      // Figures in reasoning are intermediate values, and are not checked.
      if (context.isReasoning) return { action: 'allow' };
      const supplied = Array.isArray(evidenceSources)
        ? []
        : parseOptions(sourceList, await evidenceSources(context), `${subject}: the result of evidenceSources`);
      const collectEvidence = (): Evidence[] => [
        ...fixed,
        ...supplied.map(readSource),
        ...readConversation(context, read),
      ];
      const violations = findViolations(context.text, collectEvidence, tolerance === 'rounded');
      return createVerdict(context.text, violations, onViolation === 'flag' ? 'allow' : 'block');
    },
  };
}

function readSource({ ref, content }: EvidenceSource): Evidence {
  return {
    refs: [ref],
    figures: findFigures(typeof content === 'string' ? content : JSON.stringify(content), 'evidence'),
  };
}

function readConversation({ messages, requestStart }: GuardrailContext, read: WeakMap<Message, Figure[]>): Evidence[] {
  const evidence: Evidence[] = [];
  // A tool result can be cited by the provider's call id or by Longhaul's.
  const providerIds = new Map<string, string>();
  const addEvidence = (message: Message, refs: string[]): void => {
    const figures = read.get(message) ?? findFigures(getText(message.content), 'evidence');
    read.set(message, figures);
    evidence.push({ refs, figures });
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user' && !message.synthetic) addEvidence(message, [USER_REF]);
    if (index < requestStart) continue;
    if (message.role === 'tool' && !message.isError) {
      addEvidence(message, [
        message.toolName,
        message.toolCallId,
        providerIds.get(message.toolCallId) ?? message.toolCallId,
      ]);
    } else if (message.role === 'assistant') {
      for (const part of message.content) {
        if (part.type === 'tool_call' && part.providerCallId) providerIds.set(part.id, part.providerCallId);
      }
    }
  }
  return evidence;
}

function createVerdict(answer: string, violations: Violation[], action: GuardrailVerdict['action']): GuardrailVerdict {
  const reported = violations.slice(0, MAX_REPORTED).map((violation) => {
    const end = Math.min(violation.end, alignToCodePoint(answer, violation.start + MAX_SPAN_CHARS));
    return { ...violation, text: answer.slice(violation.start, end) };
  });
  const [first] = reported;
  if (!first) return { action: 'allow' };
  const others = violations.length > 1 ? ` There are ${violations.length} violations in all.` : '';
  const reason = `"${first.text}" ${EXPLANATIONS[first.kind]}.${others}`;
  return { action, reason, metadata: { count: violations.length, violations: reported } };
}
