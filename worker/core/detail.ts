import * as z from 'zod';

/** How much an answer about code says of each place. */
export const Detail = z
  .enum(['minimal', 'standard', 'full'])
  .default('minimal')
  .meta({ title: 'minimal gives names and places, standard adds signatures and reasons, full adds source' });
export type Detail = z.output<typeof Detail>;
