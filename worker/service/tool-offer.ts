import type { Caller } from '../access/caller';
import { may, needOfTool } from '../access/permissions';
import { type Hints, resolveScope } from '../access/scope';
import { codebaseObject } from '../codebase/object';
import { asSheafError } from '../core/errors';
import type { Env } from '../platform/env';
import { TOOLS } from '../tools';
import { type Offer, offerOf, withBranch } from '../tools/listing';

async function findLinks(env: Env, caller: Caller, hints: Hints): Promise<{ editable: boolean }[]> {
  try {
    const { space, project, person } = await resolveScope(env, caller, hints);
    return await codebaseObject(env, space, project).linksOf(person);
  } catch (error) {
    // A wrong project is reported by the first call, where the model can read it.
    if (asSheafError(error)) return [];
    throw error;
  }
}

/** The instructions and the tools for one caller: those its token allows, `edit` where it is on, and `branch` with no link. */
export async function chooseOffer(env: Env, caller: Caller, hints: Hints): Promise<Offer> {
  const links = await findLinks(env, caller, hints);
  const offer = offerOf({ editing: may(caller, 'write') && links.some(({ editable }) => editable) });
  const { instructions, tools } = links.length > 0 ? offer : withBranch(offer);
  const allowed = TOOLS.filter((tool) => may(caller, needOfTool(tool))).map(({ name }) => name);
  return { instructions, tools: tools.filter(({ name }) => allowed.includes(name)) };
}
