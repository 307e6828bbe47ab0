/** Figures by subject (a package, or a tool turn), then by name. Smaller is always better. */
export type Budgets = Record<string, Record<string, number>>;

const TOLERANCE = 0.05;

/** Returns one message for each figure that is more than 5% over its budget, has no budget, or was not measured. */
export function findViolations(budgets: Budgets, measured: Budgets): string[] {
  return Object.keys({ ...budgets, ...measured }).flatMap((subject) =>
    Object.keys({ ...budgets[subject], ...measured[subject] }).flatMap((name) => {
      const budget = budgets[subject]?.[name];
      const value = measured[subject]?.[name];
      if (budget === undefined) return [`${subject}: ${name} has no budget.`];
      if (value === undefined) return [`${subject}: ${name} has a budget, and was not measured.`];
      return value <= budget * (1 + TOLERANCE)
        ? []
        : [`${subject}: ${name} is ${value}, over its budget of ${budget}.`];
    }),
  );
}
