export const Mail = () => <section class="stack" aria-label="Mail" />;
