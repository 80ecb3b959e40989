export function formatMoney(amount) {
  const dollars = Math.floor(amount / 100);
  const cents = amount % 100;
  return `$${dollars}.${cents}`;
}
