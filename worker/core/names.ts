import * as z from 'zod';
import { LIMITS } from './limits';

const Name = z
  .string()
  .trim()
  .min(1)
  .max(LIMITS.nameCharacters)
  .regex(/^[^\p{Cc}\p{Cs}]+$/u, 'must hold no control characters');

// URL parsers fold the path segments `.` and `..` away, so no route could reach a project of that name.
export const ProjectName = Name.refine((name) => name !== '.' && name !== '..', 'must not be . or ..');
export const SessionId = Name;
export const SpaceName = Name;
export const PersonName = Name;
export const UserId = Name;
export const Directory = z.string().max(LIMITS.pathCharacters);
