export const Waves = () => <main />;
