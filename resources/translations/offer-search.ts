interface Described {
  id: string;
  name: string;
  description: string;
  category: string;
}

/** The plugins that have every word. Those with the words in their name come first. */
export function matchingOffers<Offer extends Described>(offers: Offer[], query: string): Offer[] {
  const words = query.normalize('NFKC').toLowerCase().split(/\s+/);
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));

  const found = offers.filter(({ id, description, category }) => hasAll(`${id} ${description} ${category}`));
  return [...found.filter(({ name }) => hasAll(name)), ...found.filter(({ name }) => !hasAll(name))];
}
