export const Timeline = () => <h2>Timeline</h2>;
