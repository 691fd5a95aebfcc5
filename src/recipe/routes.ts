import type { Step } from "../core/step.ts";
import type { JourneyStep } from "./schema/journey.ts";
import type { WrittenRoute } from "./schema/smoke.ts";
import type { Recipe, Route } from "./types.ts";

export function routeOf({ name, path, expect, assertions, as, steps }: WrittenRoute): Route {
  return {
    name: name ?? path,
    path,
    visibleText: [...assertions.visibleText, ...expect.visibleText],
    selectors: [...assertions.selectors, ...expect.selectors],
    status: expect.status ?? assertions.status,
    redirectsTo: expect.redirectsTo ?? assertions.redirectsTo,
    steps: as ? startingAs(as, steps) : steps,
  };
}

/** The name joins the first step where it can, so that findings number the steps as the file does. */
function startingAs(as: string, steps: JourneyStep[]): JourneyStep[] {
  const [first, ...rest] = steps;
  return first && !first.as ? [{ ...first, as }, ...rest] : [{ as }, ...steps];
}

/** The recipe with the routes that must hold once `steps` are built. */
export function withRoutesOf(recipe: Recipe, steps: readonly Step[]): Recipe {
  const { smoke } = recipe;
  if (!smoke) return recipe;
  const all = [...smoke.routes, ...steps.flatMap(({ routes = [] }) => routes)];
  return { ...recipe, smoke: { ...smoke, routes: [...new Map(all.map((route) => [route.name, route])).values()] } };
}
