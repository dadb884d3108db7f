import type { Caller } from '../access/caller';
import { may, needOfTool } from '../access/permissions';
import { type Hints, resolveScope } from '../access/scope';
import { codebaseObject } from '../codebase/object';
import { asSheafError } from '../core/errors';
import type { Env } from '../platform/env';
import { TOOLS } from '../tools';
import { type Offer, offerOf } from '../tools/listing';

async function hasEditableLink(env: Env, caller: Caller, hints: Hints): Promise<boolean> {
  try {
    const { space, project, person } = await resolveScope(env, caller, hints);
    return await codebaseObject(env, space, project).isEditable(person);
  } catch (error) {
    // A wrong project is reported by the first call, where the model can read it.
    if (asSheafError(error)) return false;
    throw error;
  }
}

/** The instructions and the tools for one caller: those its token allows, and `edit` only where it is on. */
export async function chooseOffer(env: Env, caller: Caller, hints: Hints): Promise<Offer> {
  const editing = may(caller, 'write') && (await hasEditableLink(env, caller, hints));
  const { instructions, tools } = offerOf({ editing });
  const allowed = TOOLS.filter((tool) => may(caller, needOfTool(tool))).map(({ name }) => name);
  return { instructions, tools: tools.filter(({ name }) => allowed.includes(name)) };
}
