import { z } from 'zod';

/** A provider's models are checked when they are used, so that opening the list stays quick. */
export const priceListSchema = z.array(
  z.object({
    id: z.string(),
    api_pattern: z.string(),
    fallback_model_providers: z.array(z.string()).optional(),
    models: z.array(z.unknown()),
  }),
);
export type PriceList = z.infer<typeof priceListSchema>;

export const listingsSchema = z.object({
  endpoints: z
    .record(z.string(), z.object({ listedAt: z.number(), models: z.record(z.string(), z.unknown()) }))
    .default({}),
});
export const pricesSchema = z.object({
  fetchedAt: z.number().default(0),
  providers: priceListSchema.default([]),
});
export type Prices = z.infer<typeof pricesSchema>;
