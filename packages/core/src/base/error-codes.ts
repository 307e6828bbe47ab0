/** Every error code, with what it means. Hosts branch on these and never on message text. */
export const ERROR_CODES = {
  // Configuration and input
  CONFIG_INVALID: 'An option is unknown, missing or has a value that cannot work.',
  INPUT_INVALID: 'A message, id or answer is malformed.',
  INPUT_TOO_LARGE: 'A message or command is over its size limit.',
  SCHEMA_INVALID:
    'A tool or output schema cannot be converted to JSON Schema, or a sent `outputFormat` has checks that JSON Schema cannot express.',

  // Sessions
  SESSION_NOT_FOUND: "The store has no session with this id, or none in the target's tenant.",
  SCHEDULE_NOT_FOUND: 'The store has no schedule with this id.',
  SESSION_ALREADY_EXISTS: 'A session with this id is already stored.',
  SESSION_CLOSED: 'The session object was closed or handed off.',
  SESSION_BUSY: 'The session is already being streamed or held open in this process.',
  SESSION_NO_PENDING_REQUEST: 'There is no request to stream or continue.',
  SESSION_REQUEST_MISMATCH: 'The named request is not the active one.',
  SESSION_INPUT_QUEUE_FULL: 'Too many inputs are waiting.',
  SIGNAL_QUEUE_FULL: 'The session holds too many signals that no wait has consumed.',
  SESSION_VERSION_CONFLICT: 'The last sequence of the log differs from `expectedVersion`.',
  SESSION_CLEANUP_PENDING: "A callback that ignored its signal, or a tool source's work, is still running.",
  SESSION_STORE_REQUIRED: 'The operation needs a persistent store.',
  SESSION_LIMIT_REACHED: 'An agent without a store has reached its limit of sessions in memory.',
  SESSION_HANDOFF_ACTIVE_WORK: 'A background subagent or shell is still running, so the session cannot be handed off.',
  SESSION_HANDED_OFF: 'The request was paused for another worker to continue.',
  SUBSCRIBER_TOO_SLOW: 'A reader fell too far behind and was detached.',

  // Requests
  ABORTED: 'The request was aborted.',
  DENIED: 'A person or policy denied a tool call and ended the request.',
  APPROVAL_REQUIRED: '`prompt()` reached a tool call that needs an approval.',
  DECISION_UNKNOWN: 'The answer names no open decision.',
  DECISION_FORBIDDEN: 'approvals.canDecide did not allow the actor to answer the decision.',
  DECISION_UNBOUND: 'The answer does not name its decisions, and the session has had an earlier one.',
  DECISION_CONFLICT: 'The decision was already answered differently.',
  RATE_LIMIT_TOO_LOW: 'One model call has more input tokens than a `tokensPerMinute` of `rateLimits`.',
  RUN_LIMIT_EXCEEDED: 'A limit on tool calls, tokens, cost or time was reached.',
  INPUT_REFUSED: "The provider refused the content of the request's input.",
  OUTPUT_INVALID: 'The answer did not match `outputFormat`, even after corrections.',
  OUTPUT_EMPTY: 'The model returned no text and no tool call, even after corrections.',
  OUTPUT_TRUNCATED: 'The model kept running out of output tokens inside a tool call.',
  COMPACTION_FAILED: 'The history cannot be made to fit the context window.',
  GUARDRAIL_BLOCKED: 'A guardrail blocked an input or an output.',
  GUARDRAIL_TRIPWIRE: 'A guardrail tripped or threw, which ends the request.',
  HOOK_ABORTED: 'A hook ended the request.',
  HOOK_FAILED: 'A hook or other host callback threw.',
  HOOK_TIMEOUT: 'A hook or guardrail timed out.',
  AGENT_NOT_FOUND: 'Workers are running, and none has ever had the agent that a command was sent to.',
  AGENT_DEFINITION_CHANGED: 'An unfinished request was started by a different agent definition.',
  SESSION_RESOLUTION_FAILED: '`resolveSession` threw, timed out, or returned an invalid result.',
  REQUEST_NOT_RETRYABLE: 'The latest request did not fail, was rewound, or has no input to continue from.',
  REQUEST_POLICY_MISSING:
    "The request's own guardrails, stop policy or `outputFormat` were not supplied when it was resumed.",
  HOST_NOT_READY: 'The host composition has errors.',
  REPLAY_DIVERGED: 'A replay differs from the recorded session.',
  INTERNAL: 'An error that has no other code. Its message names the cause.',

  // Tools
  TOOL_NOT_FOUND: 'The model called a tool that is not available.',
  TOOL_INPUT_INVALID: "The arguments do not match the tool's schema.",
  TOOL_PERMISSION_DENIED: 'A mode, rule, hook or person refused the call.',
  TOOL_FAILED: 'The tool threw or reported an error.',
  TOOL_TIMEOUT: 'The tool timed out.',
  TOOL_CANCELLED: 'The call was cancelled by an abort or a steer.',
  TOOL_OUTPUT_INVALID: 'The tool ran, but its output is too large or cannot be stored.',
  TOOL_OUTPUT_WITHHELD: 'The tool ran, but a hook or guardrail withheld its output.',
  TOOL_OUTCOME_UNKNOWN: 'The tool was started and may or may not have had its effect.',
  TOOL_SOURCE_FAILED: "A tool source's `discover()` threw before it had supplied its tools and instructions.",
  TOOL_NOT_DURABLE: 'A tool without `durable: true` called `runStep`, `sleep` or another durable operation.',
  DURABLE_TOOL_DIVERGED: 'A durable tool requested different operations than its log holds.',
  SUBAGENT_FAILED: 'A subagent that a durable tool started did not succeed.',
  TOOL_CALL_PENDING: 'A call with the same tool and arguments is still pending.',
  TOOL_QUEUE_FULL: 'Too many calls are waiting for a concurrency slot.',
  TOOL_LOCK_TIMEOUT: 'Another call held the same file for too long.',
  PATH_OUTSIDE_ROOTS: 'A path resolves outside the filesystem roots.',
  SANDBOX_UNAVAILABLE: 'The sandbox was asked for and cannot run on this host.',

  // Providers
  PROVIDER_KEY_MISSING: 'No API key was given or found in the environment.',
  PROVIDER_ERROR: 'A model call failed. `failureClass` says how.',

  // MCP
  MCP_SERVER_UNKNOWN: 'No MCP server has this name.',
  MCP_SERVER_UNAVAILABLE: 'An MCP server cannot be reached.',

  // Stores
  SESSION_JSONL_CORRUPT_LOG: 'A log file is damaged in a way that no crash explains.',
  SESSION_JSONL_LOCK_FAILED: 'A file lock cannot be taken on this host.',
  SESSION_JSONL_LOCK_TIMEOUT: "Another process held a session's file lock for too long.",
  SESSION_JSONL_READ_FAILED: 'A log file cannot be read.',
  SESSION_JSONL_WRITE_FAILED: 'A log file cannot be written.',
  DURABLE_LOG_INVALID: 'An event is invalid in the state that the earlier events produce.',
  DURABLE_FORMAT_UNSUPPORTED: 'The store was written in a newer format.',
  DURABLE_SEQUENCE_CONFLICT: 'Another writer appended to the log first.',
  DURABLE_STORE_TIMEOUT: 'A store call timed out.',
  DURABLE_STORE_UNAVAILABLE: 'The store cannot be reached or is closed.',
  DURABLE_CURSOR_INVALID: 'A subscription or page cursor does not belong to this log.',
  DURABLE_SESSION_RECOVERY_REQUIRED: 'The session stopped mid-request, and must be continued or reconciled.',
  DURABLE_RECOVERY_INVALID: 'The recovery step is not valid in the current state of the session.',
  DURABLE_EXECUTION_LEASE_CONFLICT: 'Another live owner holds the session.',
  DURABLE_EXECUTION_LEASE_REQUIRED: 'The session was leased before, so every append needs a lease.',
  DURABLE_EXECUTION_LEASE_LOST: 'The lease expired or was taken over.',

  // AG-UI
  AG_UI_INPUT: 'The request body is not a valid run input.',
  AG_UI_LIMIT: 'The request body is too large or too deeply nested.',
  AG_UI_FORBIDDEN: '`authorize` refused the request.',
  AG_UI_INTERRUPT_OPEN: 'A message was sent to a thread whose open interrupts it does not answer.',
  // useChat
  UI_MESSAGE_INPUT: 'The request is not a valid `useChat` request.',
  UI_MESSAGE_LIMIT: 'The `useChat` request is too large or too deeply nested.',
  UI_MESSAGE_FORBIDDEN: '`authorize` refused the `useChat` request.',
} as const;

/** A key of the error catalogue. */
export type ErrorCode = keyof typeof ERROR_CODES;
