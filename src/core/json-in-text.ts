function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The JSON values in an agent's output, the likeliest answer first: all of it, a line, the `result` of a stream's closing
 * event, a fenced block, or an object that ends some prose. Later text comes first, since it is the conclusion.
 */
export function* jsonInText(text: string, nested = false): Generator<unknown> {
  yield parseJson(text);
  for (const line of text.split("\n").reverse()) {
    const value = line.startsWith("{") ? (parseJson(line) as { type?: unknown; result?: unknown }) : undefined;
    if (!nested && value?.type === "result" && typeof value.result === "string") yield* jsonInText(value.result, true);
    else yield value;
  }
  for (const part of text.split("```").reverse()) {
    yield parseJson(part.slice(part.indexOf("{"), part.lastIndexOf("}") + 1));
  }
  // Prose may have braces of its own, so the first few are each tried as the start.
  const end = text.lastIndexOf("}") + 1;
  for (const { index } of [...text.matchAll(/\{\s*"/g)].slice(0, 20)) yield parseJson(text.slice(index, end));
}
