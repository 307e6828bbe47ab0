// Serializes GGUF version 3, the model format of llama.cpp. All numbers are little-endian.
const ALIGNMENT_BYTES = 32;
const TYPE_IDS = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const FLOAT32_TENSOR_TYPE = 0;

function encodeValue(type, value) {
  if (type === 'string') return Buffer.concat([encodeValue('uint64', Buffer.byteLength(value)), Buffer.from(value)]);
  const bytes = Buffer.alloc(type === 'uint64' ? 8 : 4);
  if (type === 'uint64') bytes.writeBigUInt64LE(BigInt(value));
  else if (type === 'float32') bytes.writeFloatLE(value);
  else bytes.writeUInt32LE(value);
  return bytes;
}

function alignBytes(bytes) {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT_BYTES) * ALIGNMENT_BYTES);
}

/** `metadata` maps a key to `[type, value or array]`. Each tensor is `{ name, shape, values: Float32Array }`. */
export function encodeGguf(metadata, tensors) {
  const header = [Buffer.from('GGUF')];
  const appendValues = (type, ...values) => header.push(...values.map((value) => encodeValue(type, value)));
  appendValues('uint32', 3);
  appendValues('uint64', tensors.length, Object.keys(metadata).length);
  for (const [key, [type, value]] of Object.entries(metadata)) {
    appendValues('string', key);
    if (Array.isArray(value)) {
      appendValues('uint32', TYPE_IDS.array, TYPE_IDS[type]);
      appendValues('uint64', value.length);
    } else appendValues('uint32', TYPE_IDS[type]);
    appendValues(type, ...[value].flat());
  }
  const data = tensors.map(({ values }) => alignBytes(Buffer.from(values.buffer)));
  let dataOffset = 0;
  for (const [index, { name, shape }] of tensors.entries()) {
    appendValues('string', name);
    appendValues('uint32', shape.length);
    appendValues('uint64', ...shape);
    appendValues('uint32', FLOAT32_TENSOR_TYPE);
    appendValues('uint64', dataOffset);
    dataOffset += data[index].length;
  }
  return Buffer.concat([alignBytes(Buffer.concat(header)), ...data]);
}
