/** One protobuf field: a number, or bytes that hold a string or a nested message. */
function field(tag: number, ...values: [number] | (string | Uint8Array)[]): Buffer {
  const varint = (value: number): number[] =>
    value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)];
  if (typeof values[0] === 'number') return Buffer.from([tag << 3, ...varint(values[0])]);
  const bytes = Buffer.concat(values.map((value) => Buffer.from(value as string)));
  return Buffer.concat([Buffer.from([(tag << 3) | 2, ...varint(bytes.length)]), bytes]);
}

const FLOAT = 1;
const INT64 = 7;

/**
 * The files of a real ONNX sentence encoder, a few hundred bytes large: a table with one direction for each
 * group of words. Any other word has none.
 */
export function tinyModel(groups: string[][]): Record<string, Buffer> {
  const words = ['[UNK]', ...groups.flat()];
  const table = Float32Array.from(
    words.flatMap((word) => groups.map((group) => Number(group.includes(word)))),
  );
  const typed = (name: string, type: number): Buffer[] => [
    field(1, name),
    field(2, field(1, field(1, type))),
  ];
  const graph = field(
    7,
    field(1, field(1, 'table'), field(1, 'input_ids'), field(2, 'states'), field(4, 'Gather')),
    field(2, 'tiny'),
    field(
      5,
      field(1, words.length),
      field(1, groups.length),
      field(2, FLOAT),
      field(8, 'table'),
      field(9, new Uint8Array(table.buffer)),
    ),
    field(11, ...typed('input_ids', INT64)),
    field(12, ...typed('states', FLOAT)),
  );
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    'onnx/model.onnx': Buffer.concat([field(1, 8), graph, field(8, field(2, 13))]),
    'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
    'tokenizer_config.json': Buffer.from('{}'),
  };
}
