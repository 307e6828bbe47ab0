import type { JsonValue } from '@longhaul/sdk';
import type { VNode } from 'preact';
import * as v from 'valibot';
import { Field } from '../components/card.tsx';
import { Text } from '../components/text.tsx';

// Strict, so that arguments with any other field are displayed whole instead.
const inputSchema = v.strictObject({
  questions: v.array(
    v.strictObject({
      question: v.string(),
      header: v.optional(v.string()),
      options: v.optional(v.array(v.strictObject({ label: v.string(), description: v.optional(v.string()) })), []),
      multiSelect: v.optional(v.boolean()),
    }),
  ),
});

export type Question = v.InferOutput<typeof inputSchema>['questions'][number];

/** By question index, the chosen labels and the typed text. */
export type AnswerDraft = Record<number, { labels: string[]; text: string } | undefined>;

/** Returns the questions of an `AskUserQuestion` call, or `undefined` for arguments of another shape. */
export function parseQuestions(input: JsonValue): Question[] | undefined {
  const result = v.safeParse(inputSchema, input);
  return result.success ? result.output.questions : undefined;
}

/** Returns one `{ question, answer }` for each question, or `undefined` while a question is unanswered. */
export function toAnswers(questions: Question[], draft: AnswerDraft): JsonValue | undefined {
  const answers = questions.map(({ question, multiSelect }, index) => {
    const { labels = [], text = '' } = draft[index] ?? {};
    const choices = text.trim() ? [...labels, text] : labels;
    return choices[0] === undefined ? undefined : { question, answer: multiSelect ? choices : choices[0] };
  });
  return answers.every((answer) => answer !== undefined) ? answers : undefined;
}

interface QuestionFormProps {
  name: string;
  questions: Question[];
  draft: AnswerDraft;
  isDisabled: boolean;
  onChange(draft: AnswerDraft): void;
}

export function QuestionForm({ name, questions, draft, isDisabled, onChange }: QuestionFormProps): VNode {
  return (
    <div class="questions">
      {questions.map(({ question, header, options, multiSelect }, index) => {
        const { labels = [], text = '' } = draft[index] ?? {};
        const toggleOption = (label: string, isChecked: boolean): void => {
          const others = multiSelect ? labels.filter((each) => each !== label) : [];
          onChange({
            ...draft,
            [index]: { labels: isChecked ? [...others, label] : others, text: multiSelect ? text : '' },
          });
        };
        return (
          <fieldset key={index} disabled={isDisabled}>
            <legend>
              {header && (
                <small>
                  <Text value={header} />
                </small>
              )}
              <Text value={question} />
            </legend>
            {options.map(({ label, description }) => (
              <label key={label}>
                <input
                  type={multiSelect ? 'checkbox' : 'radio'}
                  name={`${name} ${index}`}
                  checked={labels.includes(label)}
                  onChange={(event) => toggleOption(label, event.currentTarget.checked)}
                />
                <span>
                  <Text value={label} /> <small>{description && <Text value={description} />}</small>
                </span>
              </label>
            ))}
            <Field
              label={options.length > 0 ? 'Another answer' : 'Your answer'}
              value={text}
              onChange={(value) => onChange({ ...draft, [index]: { labels: multiSelect ? labels : [], text: value } })}
            />
          </fieldset>
        );
      })}
    </div>
  );
}
