// Patterns for the bodies of HTTP errors. Many servers have no error code for these causes, so text is matched too.

const joinPatterns = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

// Omits the word "quota", which Gemini also uses for a per-minute rate limit.
export const QUOTA_EXHAUSTED = joinPatterns(
  /insufficient[_ ](?:quota|credits?|balance|funds)|\b(?:billing|payment)\b|billing_(?:error|hard|not|required)|payment_required/,
  /usage[_ ]?limit|spend(?:ing)?[_ ](?:limit|cap)|budget[_ ](?:has been )?exceeded|enforced_spend/,
  /credit balance|(?:out of|no|more|purchase|add|buy) (?:\w+ )?credits|credits? (?:\w+ ){0,2}(?:depleted|exhausted|required)/,
  /extra usage|(?:daily|weekly|monthly) (?:\w+ ){0,2}(?:limit|cap|quota|budget|allowance)/,
);
export const SHORT_TERM_LIMIT =
  /per[-_ ]?(?:min|sec)|\b[RT]PM\b|retryDelay|ramp_limit_exceeded|compilation_rate_limit/i;
export const LONG_TERM_LIMIT = /per[-_ ]?(?:day|week|month)|\b(?:daily|weekly|monthly)\b/i;
export const THROTTLED = /rate[_ ]?limit|throttl|too many (?:requests|tokens)|resource[_ ]exhausted/i;
export const CONTEXT_OVERFLOW = joinPatterns(
  /context[_ ](?:length|window|size|limit)[_ ](?:\w+ ){0,2}exceeded|exceed_context_size|maximum (?:context|prompt) length/,
  /exceed(?:s|ed)? (?:[\w']+ ){0,4}context (?:length|window|size|limit)|context window exceeds/,
  /(?:prompt|input) (?:is )?too long|input token count.{0,40}exceeds|reduce the length of the messages/,
  /(?:longer|greater) than the (?:[\w']+ ){0,2}(?:model length|context length)|exceeded model token limit/,
  /context (?:length|window) is only|prompt token count of \d+ exceeds|input tokens exceed the configured limit/,
  /request_json_values_limit_exceeded|range of input length should be|maximum allowed input length/,
);
export const OVERLOADED =
  /overloaded|server_error|api_error|timeout|timed out|unavailable|internal|upstream|try again|modelStreamError/i;
export const UNAUTHORIZED =
  /authentication_error|permission_error|invalid_api_key|api[_ ]key[_ ](?:not valid|invalid)/i;
/** The server rejected the model's output and not the request, so another sample can succeed. */
export const INVALID_GENERATION = /tool_use_failed|json_validate_failed|output_parse_failed|schema_enforcement_failed/;
/** Codes of permanent errors whose messages say "try again" or "timeout". */
export const PERMANENT_CODE =
  /"(?:code|type)": ?"(?:invalid_prompt|validationException|\w*(?:policy|image|content_filter)\w*)"/;
export const INVALID_REQUEST = /invalid_|not_found|_policy|content_filter|residency/i;

/** Tested before the other patterns, because such a message can quote any word from a tool name or a schema. */
export const CONFIGURATION_REFUSED = joinPatterns(
  /invalid schema|input_schema|(?:unsupported|unknown) parameter|model_not_found|model.{0,120}does not exist/,
  /"message": ?"`?(?:tools|tool_choice|thinking|max_tokens|temperature|top_[pk]|output_config|system|model)[.:]/,
);
export const CONTENT_REFUSED = /content_filter|content_policy|invalid_prompt|data_inspection_failed/i;
export const REASONING_REFUSED = joinPatterns(
  /(?:invalid|corrupted|missing).{0,40}signature|signature.{0,40}(?:not valid|invalid)|encrypted[_ ]content/,
  /thinking.{0,80}cannot be modified|of type .?reasoning.? was provided without|item with id .?rs_/,
);
export const MEDIA_REFUSED = joinPatterns(
  /\b(?:images?|pdf|media[_ ]type|multimodal|vision)\b|image_|_image|\.document\.|file_data/,
  /content\[\]\.type|content part type/,
);
/** Media errors that are permanent despite their status: one of Anthropic's is a 403, and llama.cpp's are 500s. */
export const PERMANENT_MEDIA_ERROR = joinPatterns(
  /media_(?:download_failed|processing_failed|urls_disabled)|document_text_limit_exceeded/,
  /image input is not supported/,
);

/** Node.js error codes for certificate and protocol faults, which a retry cannot fix. */
export const PERMANENT_TRANSPORT_CODE =
  /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_INVALID_|ERR_SSL_WRONG_VERSION|EPROTO$|RESPONSE_TOO_LARGE/;
