export const f = async (a = 1, { b = "" } = {}) => a?.b!.trim() ?? (!g<T>(a) && -b < 0x1 as T);
exports.g = make(function* () { x: for (;;) { a += t`${[b]}`; delete a?.[/^\d+/u]; } return () => 1n });
