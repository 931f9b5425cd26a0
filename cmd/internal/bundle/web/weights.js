// Undoes the packing of a network's tables, which weights.go describes.

const firstCharacter = "#".charCodeAt(0);

// unpack gives the network of a parsed file its tables, as bytes.
export function unpack(file) {
  if (!file.network) return file;
  const { packed, width } = file.network;
  const tables = new Int8Array(packed.reduce((sum, { text }) => sum + text.length, 0));
  let start = 0;
  for (const table of packed) {
    unpackTable(table, width, tables.subarray(start));
    start += table.text.length;
  }
  file.network.tables = new Uint8Array(tables.buffer);
  return file;
}

function unpackTable({ text, shares }, width, table) {
  for (let row = 0, place = 1; row * width < text.length; row++) {
    if (row === 3 * place) place = row;
    const rest = (row % place) * width;
    for (let column = 0, i = row * width; column < width; column++, i++) {
      // In the first row, table[column] is still zero.
      const guess = rest ? table[rest + column] + table[i - rest] - table[column] : table[column];
      const code = text.charCodeAt(i) - firstCharacter;
      table[i] = ((code >> 1) ^ -(code & 1)) + ((guess * shares[row] + 4) >> 3);
    }
  }
}
