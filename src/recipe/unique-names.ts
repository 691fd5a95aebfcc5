/** Finding ids are made from names, so a repeated name becomes `name-2`, `name-3`. One namer serves one id space. */
export function createNamer(): <Item extends { name: string }>(item: Item) => Item {
  const lastSuffix = new Map<string, number>();
  return (item) => {
    let name = item.name;
    let suffix = lastSuffix.get(name) ?? 1;
    while (lastSuffix.has(name)) name = `${item.name}-${++suffix}`;
    lastSuffix.set(name, 1).set(item.name, suffix);
    return { ...item, name };
  };
}
