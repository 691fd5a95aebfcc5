import type { Session } from "../../core/session.ts";
import { bullets } from "../../core/text.ts";

/** The part of the prompt about the recipe's `env` and `services`, if it has any. */
export function describeServices({ recipe, helpers, supervisor }: Session): string | undefined {
  const settings = Object.keys(recipe.env).map((name) => `\`${name}=${supervisor.childEnv[name]}\``);
  const servers = helpers?.services.map(({ name, port, command }) => `${name}: \`PORT=${port} ${command}\``) ?? [];
  const parts = [
    settings.length > 0 && `These variables are set for you and for the checks:\n\n${bullets(settings)}`,
    servers.length > 0 &&
      `These servers run during the checks, on other ports, so read their addresses from the variables. If you need one, start it yourself, and stop it afterwards:\n\n${bullets(servers)}`,
  ].filter(Boolean);
  return parts.length > 0 ? ["## Environment", ...parts].join("\n\n") : undefined;
}
