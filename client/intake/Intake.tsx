export const Intake = () => <main />;
