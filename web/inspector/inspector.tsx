export const Inspector = () => <h2>Inspector</h2>;
