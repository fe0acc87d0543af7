/** In the words that the daemon takes, so that a copied link means the same later. */
export const RANGES = [
  { title: 'Any time', from: '', to: '' },
  { title: 'The last hour', from: '1h ago', to: '' },
  { title: 'Today', from: 'today', to: '' },
  { title: 'Yesterday', from: 'yesterday', to: 'yesterday' },
  { title: 'The last 7 days', from: '7d ago', to: '' },
  { title: 'The last 30 days', from: '30d ago', to: '' },
];
