/** A page that throws while it is prerendered is named by its route. These are the files that the route may be in. */
export function filesOfFailedPage(output: string): string[] {
  const route = /Export encountered an error on (\/[^\s:,]*)/.exec(output)?.[1];
  if (!route) return [];
  const folders = ["app", "src/app", "pages", "src/pages"];
  const names = folders.flatMap((folder) => [folder + route, `${folder}${route}/index`]);
  return names.flatMap((name) => ["tsx", "jsx", "ts", "js"].map((extension) => `${name}.${extension}`));
}
