export function addItem(cart, name, price, quantity = 1) {
  // TODO: Refuse a quantity below one
  return [...cart, { name, price, quantity }];
}

export function subtotalOf(cart) {
  return cart.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}
