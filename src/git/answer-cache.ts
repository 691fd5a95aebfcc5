const MOST_CHARACTERS = 8 * 2 ** 20;

/** Remembers answers that cannot change, and starts afresh when they take too much room. A failure is not remembered. */
export function answerCache(): (question: string, ask: () => Promise<string>) => Promise<string> {
  const answers = new Map<string, Promise<string>>();
  let size = 0;
  return (question, ask) => {
    const known = answers.get(question);
    if (known) return known;
    if (size > MOST_CHARACTERS) {
      answers.clear();
      size = 0;
    }
    const answer = ask();
    answers.set(question, answer);
    answer.then(
      (text) => {
        size += question.length + text.length;
      },
      () => answers.delete(question),
    );
    return answer;
  };
}
