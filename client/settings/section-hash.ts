/** The part of an address that opens Settings at this heading. */
export const sectionHash = (heading: string) => `#${heading.trim().toLowerCase().replace(/\W+/g, "-")}`;
