import * as v from 'valibot';
import { isJsonObject, type JsonObject, type JsonValue } from '../base/json.ts';
import { PermissionMode } from './permissions.ts';
import { createOptionsSchema } from '../base/parse-options.ts';

/** An optional entry that accepts any value, because the code that uses it validates it. */
export const unvalidatedOption = v.optional(v.unknown());

export const nonEmptyString = v.pipe(v.string(), v.nonEmpty('must not be empty.'));

export const json = v.custom<JsonValue>((value) => value !== undefined, 'is required.');

export const jsonObject = v.custom<JsonObject>(isJsonObject, 'must be an object.');

export const strings = v.array(v.string());

export const confirmationEntries = {
  outcome: v.picklist(['allow_once', 'allow_for_run', 'reject_once', 'reject_for_run']),
  reason: v.optional(v.string()),
  modifiedArguments: v.optional(jsonObject),
  answer: v.optional(json),
};

export const permissionMode = v.picklist(Object.values(PermissionMode));

export const permissionRules = v.array(
  createOptionsSchema({ toolName: nonEmptyString, ruleContent: v.optional(v.string()) }),
);
