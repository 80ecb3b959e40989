/** Keeps the last answers to a question about git's objects, which never change. A failure is not kept. */
export function remembered<Answer>(limit: number) {
  const answers = new Map<string, Promise<Answer>>();
  return (key: string, ask: () => Promise<Answer>) => {
    const answer = answers.get(key) ?? ask();
    answer.catch(() => answers.delete(key));
    answers.delete(key);
    answers.set(key, answer);
    const [oldest = key] = answers.keys();
    if (answers.size > limit) answers.delete(oldest);
    return answer;
  };
}
