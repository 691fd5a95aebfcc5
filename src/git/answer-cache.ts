const MOST_CHARACTERS = 8 * 2 ** 20;

/** Remembers answers that cannot change, and starts afresh when they take too much room. A failure is not remembered. */
export function answerCache(): (question: string, ask: () => Promise<string>) => Promise<string> {
  const answers = new Map<string, string>();
  let size = 0;
  return async (question, ask) => {
    const known = answers.get(question);
    if (known !== undefined) return known;
    const answer = await ask();
    if (size > MOST_CHARACTERS) {
      answers.clear();
      size = 0;
    }
    size += question.length + answer.length;
    answers.set(question, answer);
    return answer;
  };
}
