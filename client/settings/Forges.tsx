export const Forges = () => null;
