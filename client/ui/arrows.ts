/** How far a key moves in a list: 1 down, -1 up, and 0 for any other key. */
export const stepOf = ({ key }: KeyboardEvent) => Number(key === "ArrowDown") - Number(key === "ArrowUp");
