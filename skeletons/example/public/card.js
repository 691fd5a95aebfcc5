/** A card with a heading, an optional large figure and a note. */
export function card({ heading, figure, note }) {
  const article = document.createElement("article");
  const add = (tag, textContent, className = "") =>
    article.append(Object.assign(document.createElement(tag), { textContent, className }));
  add("h2", heading);
  if (figure) add("p", figure, "figure");
  add("p", note);
  return article;
}
