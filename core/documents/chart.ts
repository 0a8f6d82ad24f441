import { z } from 'zod';

export const CHART_TYPES = ['column', 'bar', 'line', 'area', 'pie', 'doughnut', 'scatter'] as const;

/** What a `chart` fence in Markdown holds, as YAML or JSON. */
export const chartSchema = z
  .strictObject({
    type: z.enum(CHART_TYPES),
    title: z.string().optional(),
    /** For a scatter chart, the values of x. */
    categories: z
      .array(z.union([z.string(), z.number()]))
      .min(1)
      .max(1000),
    series: z
      .array(z.strictObject({ name: z.coerce.string(), values: z.array(z.number().nullable()) }))
      .min(1)
      .max(20),
    stacked: z.boolean().optional(),
    /** As in Excel, such as `0%` or `#,##0`. */
    format: z.string().max(100).optional(),
  })
  .refine(
    ({ categories, series }) => series.every(({ values }) => values.length === categories.length),
    'each series needs one value for each category',
  )
  .refine(({ type, series }) => type !== 'pie' || series.length === 1, 'a pie shows only one series');
export type Chart = z.infer<typeof chartSchema>;
